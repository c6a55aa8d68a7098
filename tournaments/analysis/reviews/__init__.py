"""Reviews and luck for recorded games, made on the process pool and kept in the cache."""
