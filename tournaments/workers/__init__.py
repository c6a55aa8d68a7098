"""Worker processes: starting them, playing games in them, and watching what goes on there."""
