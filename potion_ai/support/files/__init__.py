"""Finding, reading and writing the files of a user and of the product."""
