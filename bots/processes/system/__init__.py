"""What Windows does otherwise than Linux and macOS."""

import sys

if sys.platform == "win32":
    from bots.processes.system import windows as native
else:
    from bots.processes.system import posix as native

__all__ = ["native"]
