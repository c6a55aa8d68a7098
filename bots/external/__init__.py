"""External bots, which users write: their loading, versions, protocol, hosting and faults."""
