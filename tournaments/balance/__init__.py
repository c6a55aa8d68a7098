"""Is this deck or house rule fair? Self-play (`sample`), and what it shows (`study`)."""
