import pytest

from bots.analysis.reasons.draws import explain_draw
from potion_ai import Move, Position
from potion_ai.wording import split_turns

# Bob needs three red for his third potion, and the tracks hold none.
RACE = "B/BG/GYP/YPG/PGY 26,27 -:21,22:-:0 -:1,24:28,29:0 1 take"
# Bob holds the marbles for card 30, which is in the deck.
MARKET = "RB/RG/BY/GP/YP 1,27 RRR:21,22:-:0 RRRRGGGGPPPP:2,4:-:0 1 brew"


def told(analyzer, text, moves, luck=(-0.3, 0.3)):
    (turn,) = split_turns(Position.parse(text), map(Move.parse, moves.split()))
    reason = explain_draw(turn, luck, analyzer)
    return reason and (reason.text(["Ada", "Bob"]), reason.is_invited)


def test_a_cheap_draw_gets_no_reason(scripted):
    assert told(scripted(), RACE, "a1b1 end:RRRR", luck=(-0.09, 0.09)) is None


@pytest.mark.parametrize(
    ("value", "words", "is_invited"),
    [
        (0.6, "Ada invited the draw: taking c3e1 empties no track, and was better.", True),
        (0.48, "Ada invited the draw: taking c3e1 empties no track, and was about as good.", True),
        (0.3, "Ada did not invite the draw: avoiding it would have cost 20%.", False),
    ],
)
def test_a_refill_is_invited_if_a_move_as_good_avoids_it(scripted, value, words, is_invited):
    analyzer = scripted({"a1b1 end": 0.5, "c3e1 end": value})
    text, invited = told(analyzer, RACE, "a1b1 end:RRRR")
    assert text.startswith("After this draw, Bob won 12 of 12 trials within a round, against ")
    assert (text.endswith(words), invited) == (True, is_invited)


def test_a_draw_that_hurts_another_seat_was_not_invited(scripted):
    text, invited = told(scripted(), RACE, "a1b1 end:BGYP", luck=(0.3, -0.3))
    assert text.endswith("Bob did not invite the draw, which ended another player's turn.")
    assert "Bob won" not in text
    assert not invited


def test_a_new_market_card_is_named_with_the_seat_that_it_suits(scripted):
    text, invited = told(scripted({"brew1 end": 0.5, "end": 0.5}), MARKET, "brew1 end:-:30")
    assert "Bob lacked nothing for the market's new Dusk Elixir (card 30), against about" in text
    assert text.endswith("ending the turn leaves the market as it is, and was about as good.")
    assert invited
