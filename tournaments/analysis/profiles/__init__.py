"""Player profiles: a player's statistics beside those of all other players (the field)."""
