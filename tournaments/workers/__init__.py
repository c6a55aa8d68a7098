"""Worker processes: starting them, playing games in them, and watching what goes on there."""

from bots.plugins.processes import require_posix

require_posix()
