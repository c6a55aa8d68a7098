"""Models of players: learning one from games, playing like it, and playing against it."""
