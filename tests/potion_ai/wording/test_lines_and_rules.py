import pytest

from potion_ai import Move, Position, Rules
from potion_ai.rules.descriptions import describe_changes, name_of_rules, topics_of
from potion_ai.rules.house_rules import KEYS
from potion_ai.wording import describe_line

START = "RBRG/YB/GY/PY/BP 8,9 R:1:-:0 -:21:-:0 1 take"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (
            "a2b2 brew1 end c2d2 end",
            "Take 2 blue, explode 2 red and brew Ember Tonic. Reply: take 2 yellow.",
        ),
        ("b1c2 end brew30", "Take 2 yellow."),
        ("", ""),
    ],
)
def test_a_line_is_told_as_far_as_it_can_be_played(line, words):
    assert describe_line(Position.parse(START), list(map(Move.parse, line.split()))) == words


def summary(rules):
    return " ".join(topics_of(rules).values())


def test_the_summary_follows_the_rules():
    standard, fair = summary(Rules()), summary(Rules.load("fair"))
    assert "Two neighbours" in standard and "slide together" not in standard
    assert "slide together" in fair and "Two neighbours" not in fair
    house = summary(Rules(potions_to_end=5, hand_penalty=0, marker_points=2))
    assert "A fifth potion" in house and "+2 per explosion" in house and "per card" not in house


def test_fair_is_said_to_change_explosions_and_cards():
    said = describe_changes(Rules.load("fair").replace(players=3))
    assert said.startswith("Fair rules") and "explode" in said and "cards" in said
    assert (name_of_rules(Rules(players=4)), describe_changes(Rules(players=4))) == ("standard", "")


@pytest.mark.parametrize("key", sorted(set(KEYS) - {"players"}))
def test_every_house_rule_has_words(key):
    other = {"opening": "as-drawn", "explosions": "collision", "deck": "apothecary"}
    other |= {"starting_whites": [1], "starting_points": [1], "marbles_per_colour": 9}
    assert describe_changes(Rules(**{key: other.get(key, 6)})).startswith("House rules: ")
