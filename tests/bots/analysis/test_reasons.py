import pytest

from bots.analysis.grades import grade_move
from potion_ai import Position

# Cards 1 to 5 need three marbles of one colour: red, blue, green, yellow, purple.
CASES = {
    "a market card for the opponent": (
        "RB/RG/BY/GP/YP 1,27 -:21,22:-:0 R:23,24:-:0 1 take",
        ("a1b1 end", "a2c1 end a1b1 brew1 end"),
        "market",
        "It lets the opponent brew Ember Tonic (card 1) from the market; a1b1 does not.",
    ),
    "a market card left lying": (
        "RB/RG/BY/GP/YP 1,27 RRR:21,22:-:0 -:23,24:-:0 1 brew",
        ("brew1 end", "end"),
        "market",
        "brew1 brews Ember Tonic (card 1) from the market this turn.",
    ),
    "the race to the third potion": (
        "RB/RG/BY/GP/YP 26,27 -:21,22:-:0 R:1,24:28,29:0 1 take",
        ("a1b1 end", "d2e2 end"),
        "race",
        "race to the third potion: the opponent gets there first, with Ember Tonic (card 1).",
    ),
    "a win at once": (
        "RB/RG/BY/GP/YP 26,27 R:1,22:29,30:0 -:23,24:-:0 1 take",
        ("a1b1 brew1", "a2c1 end"),
        "missed_win",
        "a1b1 wins at once, with Ember Tonic (card 1).",
    ),
    "a last potion that loses": (
        "RB/RG/BY/GP/YP 26,27 RRR:1:2,3:0 -:23:28,29:0 1 brew",
        ("end", "brew1"),
        "losing_end",
        "It ends the game and loses it, 7 to 21.",
    ),
    "the next of four players empties the deck": (
        "RB/RG/BY/GP/YP 1,26,27,28 -:2,3,4,5,6,7:-:0 R:8,9,10,11,12:29:0 "
        "-:13,14,15,16,17,18:30:0 -:19,20,21,22,23,24:-:0 1 take",
        ("a1b1 end", "d2e2 end a1b1 brew1 end"),
        "final_round",
        "It lets the next player empty the deck, and the final round comes too soon",
    ),
    "a brew missed": (
        "RB/RG/BY/GP/YP 26,27 RRR:1,22:-:0 -:23,24:-:0 1 brew",
        ("brew1 end", "end"),
        "missed_brew",
        "brew1 brews Ember Tonic (card 1) this turn.",
    ),
    "a brew too early": (
        "RB/RG/BY/GP/YP 26,27 RRR:1,22:-:0 -:23,24:-:0 1 brew",
        ("end", "brew1 end"),
        "early_brew",
        "It brews too early: Ember Tonic (card 1) takes marbles and one of only 3 potions.",
    ),
    "whites spent": (
        "RB/RG/BY/GP/YP 26,27 RWW:1,22:-:0 -:23,24:-:0 1 brew",
        ("end", "brew1 end"),
        "whites",
        "It spends 2 whites on Ember Tonic (card 1); end keeps them",
    ),
    "an explosion missed": (
        "BRBY/RG/YP/GP/YG 26,27 -:21,22:-:0 -:23,24:-:0 1 take",
        ("a2b1 end", "c1e1 end"),
        "explosions",
        "a2b1 sets off 1 explosion; this take sets off none.",
    ),
    "a refill handed over": (
        "B/B/GYP/YPR/PRG 26,27 -:21,22:-:0 -:23,24:-:0 1 take",
        ("c1e3 end", "a1b1 end"),
        "refill",
        "It empties a track, and hands the opponent the refill",
    ),
    "nothing that two rounds show": (
        "RBGY/BGYP/GYPR/YPRB/PRBG 26,27 -:21,22:-:0 -:23,24:-:0 1 take",
        ("a1c4 end b1d4 end", "b1d4 end a1c4 end"),
        "other",
        "The better line is a1c4 end b1d4 end, with 80% winning chances.",
    ),
}


@pytest.mark.parametrize(("text", "lines", "cause", "reason"), CASES.values(), ids=CASES)
def test_a_planted_cause_is_named(scripted, text, lines, cause, reason):
    best, played = lines
    grade = grade_move(Position.parse(text), played.split()[0], scripted({best: 0.8, played: 0.3}))
    assert reason in grade.reason
    assert grade.cause == cause


def test_a_card_that_only_a_lucky_refill_would_allow_is_no_reason(scripted):
    position = Position.parse("BB/GY/GP/YP/GY 1,27 -:21,22:-:0 R:23,24:-:0 1 take")
    grade = grade_move(position, "a1a2", scripted({"b1c1 end": 0.8, "a1a2 end": 0.3}))
    assert grade.is_error
    assert "Ember Tonic" not in grade.reason
