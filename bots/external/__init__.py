"""External bots: loading, versions, the protocol, hosting, and their limits (in `faults.py`)."""
