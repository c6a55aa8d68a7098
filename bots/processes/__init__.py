"""Child processes, the one pool, and what differs by operating system."""
