"""The game in a few sentences, under the rules of one table."""

from potion_ai.rules.house_rules import Rules
from potion_ai.support.display_text import counted


def how_to_play(rules: Rules) -> dict[str, str]:
    """The steps of a turn, the end and the score, each under a short heading."""
    when = " that meet as the track slides" if rules.explosions == "collision" else " in a track"
    places = [("your hand", rules.hand_size), ("the market", rules.market_size)]
    sources = " or ".join(place for place, cards in places if cards)
    score = "The points of your potions, +1 for each white"
    if rules.marker_points:
        score += f", +{rules.marker_points} for each explosion"
    if rules.hand_penalty and rules.hand_size:
        score += f", −{rules.hand_penalty} for each card left in your hand"
    return {
        "Take": "Take two marbles of one colour from anywhere on the tracks into your cauldron. "
        "The marbles above them slide down.",
        "Explode": f"Two neighbours of one colour{when} explode, and you get them too. "
        "One explosion can set off the next.",
        "Brew": f"Pay marbles to brew any cards from {sources} into potions. "
        "Each star gives a white marble, which pays for any colour.",
        "End the turn": "Empty tracks are refilled from the bag, and the market from the deck.",
        "The end": f"The game ends at once when a player has "
        f"{counted(rules.potions_to_end, 'potion')}. If the deck or the tracks run out first, "
        "a final round follows, in which you only brew from your hand.",
        "Score": f"{score}. The highest score wins, and then the most whites.",
    }
