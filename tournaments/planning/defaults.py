"""The default settings of studies. This module has no imports, so `potion --help` stays quick."""

BALANCE_BOT = "expectimax:depth=2"
BALANCE_DEALS = 2000
REBALANCING_BOT, REBALANCING_JUDGE = "champion:depth=1", "champion:sims=50"

OPENINGS_BOT = "greedy"
OPENINGS_GAMES = 16

TUNING_TRIALS = 30
TUNING_DEALS = 50
CONFIRMING_DEALS = 500

REVIEWED_GAMES = 40
SITE_REVIEWS = 3  # for each bot of a league's site
