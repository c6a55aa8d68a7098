import pytest

from potion_ai import Position
from potion_ai.review import grade_move

# Cards 1 to 5 need three marbles of one colour: red, blue, green, yellow, purple.
CASES = {
    "a card for the opponent": (
        "RB/RG/BY/GP/YP 26,27 -:21,22:-:0 R:1,24:-:0 1 take",
        ("a1b1 end", "a2c1 end"),
        "It lets the opponent brew Ember Tonic (card 1); a1b1 does not.",
    ),
    "a win for the opponent, by two brews": (
        "RB/RG/BY/GP/YP 26,27 -:21,22:-:0 RGG:1,3:28:0 1 take",
        ("a1b1 end", "d2e2 end"),
        "and win; a1b1 may prevent that.",
    ),
    "a win at once": (
        "RB/RG/BY/GP/YP 26,27 R:1,22:29,30:0 -:23,24:-:0 1 take",
        ("a1b1 brew1", "a2c1 end"),
        "a1b1 wins at once, with Ember Tonic (card 1).",
    ),
    "a last potion that loses": (
        "RB/RG/BY/GP/YP 26,27 RRR:1:2,3:0 -:23:28,29:0 1 brew",
        ("end", "brew1"),
        "It ends the game and loses it, 7 to 21.",
    ),
    "a brew missed": (
        "RB/RG/BY/GP/YP 26,27 RRR:1,22:-:0 -:23,24:-:0 1 brew",
        ("brew1 end", "end"),
        "brew1 brews Ember Tonic (card 1) this turn.",
    ),
    "a brew too many": (
        "RB/RG/BY/GP/YP 26,27 RRR:1,22:-:0 -:23,24:-:0 1 brew",
        ("end", "brew1 end"),
        "It spends marbles and one of 3 potions on Ember Tonic (card 1).",
    ),
    "an explosion missed": (
        "BRB/RG/Y/GP/YP 26,27 -:21,22:-:0 -:23,24:-:0 1 take",
        ("a2b1 end", "c1e1 end"),
        "a2b1 sets off 1 explosion, this take none. It leaves the opponent 1 explosion",
    ),
    "marbles that a card needs": (
        "RB/RG/BY/GP/YP 26,27 -:1:-:0 -:23,24:-:0 1 take",
        ("a1b1 end", "d2e2 end"),
        "After a1b1 the cauldron is 1 marble short of Ember Tonic (card 1); now it is 3 short.",
    ),
}


@pytest.mark.parametrize(("text", "lines", "reason"), CASES.values(), ids=CASES)
def test_the_reason_is_a_fact_of_the_position(scripted, text, lines, reason):
    best, played = lines
    evaluator = scripted({best: 0.8, played: 0.3})
    assert reason in grade_move(Position.parse(text), played.split()[0], evaluator).reason


def test_a_card_that_only_a_lucky_refill_would_allow_is_no_reason(scripted):
    position = Position.parse("BB/GY/GP/YP/GY 26,27 -:21,22:-:0 R:1,24:-:0 1 take")
    grade = grade_move(position, "a1a2", scripted({"b1c1 end": 0.8, "a1a2 end": 0.3}))
    assert grade.is_error
    assert "Ember Tonic" not in grade.reason
