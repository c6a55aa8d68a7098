"""The user interface: the command line and the terminal app. Nothing here is public."""
