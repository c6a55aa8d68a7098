"""Playing a plan into a results folder."""
