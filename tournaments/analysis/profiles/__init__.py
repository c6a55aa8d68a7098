"""How a player plays, beside the field, and the weaknesses that the games support."""
