from potion_ai import Position, Rules
from potion_ai.wording import score_parts

LINE = "Y/BG/BR/R/- 1 RRYYW:17,22,27,28:25:3 BGGGGYYPPWW:16,19,21:2:2 1 brew"


def test_a_score_is_the_sum_of_potions_whites_hand_and_markers():
    rules = Rules(hand_penalty=2, marker_points=3, starting_points=(0, 4))
    position = Position.parse(LINE, rules)
    parts = score_parts(position)
    assert parts == {
        "potions": [rules.card(25).points, rules.card(2).points],
        "whites": [1, 2],
        "hand": [-8, -6],
        "markers": [9, 6],
        "start": [0, 4],
    }
    assert list(map(sum, zip(*parts.values(), strict=True))) == position.scores()
