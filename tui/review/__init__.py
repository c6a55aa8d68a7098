"""The review screen, with its graph and remarks."""
