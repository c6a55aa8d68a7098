"""All that a person sees: the command line and the terminal app. Nothing here is public."""
