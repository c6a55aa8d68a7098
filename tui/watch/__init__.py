"""Starting tournaments, and watching them run."""
