"""What a tournament is to play: its plan, its file and its schedule."""
