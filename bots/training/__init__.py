"""Making the champion's weights by self-play. Only fitting needs the `train` extra."""
