"""Reviews and luck for recorded games, computed on the process pool and cached."""
