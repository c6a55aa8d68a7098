"""Making the champion's weights by self-play. Fitting needs the `train` extra; playing never does."""
