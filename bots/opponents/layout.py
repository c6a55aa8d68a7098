"""The inputs of a player model. A change here needs a new version of the model's file.

Each legal move has some quantities, such as the marbles that it gains. A quantity becomes several
inputs, so that a model can learn "more is better" as well as "always the first of the largest".
"""

# The quantities of a take and of a brew or `end`. The first three are the same for both.
HEURISTIC, NETWORK, ORDER = range(3)
(
    MARBLES,
    ON_BOARD,
    IN_CAULDRON,
    NEAREST_CARD,
    HAND_NEEDS,
    MARKET_NEEDS,
    RIVAL_NEEDS,
    RICHEST_NEEDS,
    EMPTIED,
    HEIGHT,
    BURIED,
    TRACK,
    TRACK_LENGTH,
    SPREAD,
    LEFT_OPEN,
    UNLOCKS,
    STILL_MISSING,
    COLOUR,
    QUANTITIES,
) = range(3, 22)
IS_END, POINTS, STARS, SIZE, FROM_MARKET, WHITES, FINISHES, WINS, SCORE_GAIN = range(3, 12)

# The inputs of one quantity.
VALUE, IS_MOST, IS_LEAST, FIRST_MOST, FIRST_LEAST, FORMS = range(6)

# After them come a take's colour or a card's needs, a take's tracks, the winning chances that the
# move loses by the network, and facts about the position.
COLOURS_AT = QUANTITIES * FORMS
TRACKS_AT = COLOURS_AT + 5
LOSS, CHANCE, CHOICES, LEAD, OWN_POTIONS, RIVAL_POTIONS, HELD, IS_FINAL, BIAS, INPUTS = range(
    TRACKS_AT + 8, TRACKS_AT + 18
)

# Unit 0 adds to a move's score directly. The others are a hidden layer.
UNITS = 16
# Calibration corrects a move's score by the probability that the units give it. The corrections are
# stored for these probabilities, and interpolated between them.
KNOTS = (0.0, 0.04, 0.15, 0.5, 0.9, 1.0)
TAKES, BREWS = range(2)  # each kind of decision has its own weights
