"""Child processes, the process pool, and what differs by operating system."""
