"""A house rule that the user gave holds at a table of any size."""

import pytest
from textual.widgets import Input

from tui.analysis.forms import TableForm
from tui.analysis.screen import AnalysisScreen
from tui.common.settings import Settings
from tui.play.new_game import NewGameDialog
from tui.play.screen import PlayScreen

THREE_SEATS = "RB/GY/PG/YP/BR 8,9 -:1:-:0 -:2:-:0 -:3:-:0 1 take"
GIVEN = ["hand_size=4", "market_size=2", "starting_whites=0/1/2"]
FLAGS = [word for flag in GIVEN for word in ("--rule", flag)]


def summary(rules):
    return rules.players, rules.hand_size, rules.market_size, rules.starting_whites


def test_the_command_deals_what_the_flags_say(play):
    start = play("greedy", "greedy", *FLAGS).position
    assert [(len(seat.hand), seat.whites) for seat in start.seats] == [(4, 0), (4, 1), (4, 2)]
    assert len(start.market) == 2
    assert summary(play("greedy", "greedy").position.rules) == (3, 5, 3, ())


def test_the_flags_hold_for_a_pasted_position(play):
    start = play("greedy", "--position", THREE_SEATS, *FLAGS).position
    assert summary(start.rules) == (3, 4, 2, (0, 1, 2))


def test_the_last_table_keeps_its_rules(play):
    Settings(seats=["person", "greedy", "greedy"], rules=GIVEN).save()
    assert summary(play().position.rules) == (3, 4, 2, (0, 1, 2))


def test_a_number_of_players_that_does_not_fit_is_refused(run_potion, tmp_path):
    (tmp_path / "duel.toml").write_text("players = 2")
    complaint = run_potion("play", "greedy", "greedy", "--rule", tmp_path / "duel.toml")[2]
    assert "3 players do not fit a table of 2" in complaint
    complaint = run_potion("play", "greedy", "--position", THREE_SEATS, "--rule", "players=4")[2]
    assert "the position has 3 seats, but the rules say players=4" in complaint


@pytest.mark.parametrize(
    ("keys", "form", "screen"),
    [("p", NewGameDialog, PlayScreen), ("an", TableForm, AnalysisScreen)],
)
@pytest.mark.slow
async def test_a_form_keeps_the_rules_for_a_pasted_position(start_app, keys, form, screen):
    async with start_app(rules=GIVEN) as user:
        for key in keys:
            before = user.screen
            await user.press(key)
            await user.until(lambda before=before: user.screen is not before)
        (await user.reaches(form)).query_one("#position", Input).value = THREE_SEATS
        await user.sees("3 players")
        await user.press("ctrl+s")
        position = (await user.reaches(screen)).board.position
        assert summary(position.rules) == (3, 4, 2, (0, 1, 2))


def test_the_flags_hold_for_an_analysed_position(run_potion, monkeypatch):
    from tournaments.analysis.reviews import positions

    rank_moves, analysed = positions.rank_moves, []

    def remembering(position, *others):
        analysed.append(position)
        return rank_moves(position, *others)

    monkeypatch.setattr(positions, "rank_moves", remembering)
    assert not run_potion("analyze", THREE_SEATS, *FLAGS, "--json")[0]
    assert summary(analysed[0].rules) == (3, 4, 2, (0, 1, 2))
