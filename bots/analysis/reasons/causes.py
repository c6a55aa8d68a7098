"""The causes of errors. Their keys are JSON values, and puzzles store them."""

from typing import Literal, NamedTuple

Cause = Literal[
    "missed_win",
    "losing_end",
    "final_round",
    "race",
    "early_brew",
    "whites",
    "market",
    "missed_brew",
    "refill",
    "explosions",
    "colours",
    "denial",
    "points",
    "other",
]
CAUSES: dict[Cause, str] = {
    "missed_win": "a missed win",
    "losing_end": "ending the game behind",
    "final_round": "the final round",
    "race": "the race to the last potion",
    "early_brew": "brewing too early",
    "whites": "whites",
    "market": "a market card",
    "missed_brew": "a missed brew",
    "refill": "a refill handed over",
    "explosions": "explosions",
    "colours": "the colours collected",
    "denial": "marbles left to an opponent",
    "points": "the potions' points",
    "other": "no single cause",
}
ADVICE: dict[Cause, str] = {  # for a player, or a bot's author
    "missed_win": "Look for a win in this turn before anything else.",
    "losing_end": "Compare the scores before the last potion, and wait while behind.",
    "final_round": "Count the deck and the marbles, to see who would win a final round.",
    "race": "Count how many takes each seat needs for its last potion, and deny the leader.",
    "early_brew": "Check whether a better card is in reach before you use up a potion.",
    "whites": "Spend a white only when it gains more than the point that it is worth.",
    "market": "Consider the market's cards as well as the hand, and who can brew them first.",
    "missed_brew": "Try each take together with the brews that it allows.",
    "refill": "Avoid being the one who empties a track, because the next player gets the refill.",
    "explosions": "Count what a take explodes, and what it leaves to explode.",
    "colours": "Choose the cards that you will brew, and take the colours that they lack.",
    "denial": "Check which colours the opponents' cards lack before you leave them on the tracks.",
    "points": "Add up the points that each seat is heading for, and aim for cards that beat them.",
}


class Reason(NamedTuple):
    cause: Cause
    text: str
