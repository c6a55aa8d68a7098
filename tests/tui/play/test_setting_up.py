import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.widgets import Input, Select

from bots.specs.kinds import LEVELS
from potion_ai import Game, InputError, Position, Rules
from tui.common import destinations
from tui.common.house_rules_form import HouseRulesDialog
from tui.play.new_game import NewGameDialog
from tui.play.players import seat_players, table_for
from tui.play.screen import PlayScreen

THREE_SEATS = "RB/GY/PG/YP/BR 8,9 -:1:-:0 -:2:-:0 -:3:-:0 1 take"


def fill(user, **values):
    for name, value in values.items():
        user.screen.query_one(f"#{name}", Input).value = value


@pytest.mark.slow
async def test_seats_rules_and_seed_reach_the_game_and_are_remembered(start_app):
    async with start_app() as user:
        await user.press("p")
        form = await user.reaches(NewGameDialog)
        form.query_one("#players", Select).value = 3
        form.query_one("#seat-2 Select").value = LEVELS[1].name
        await user.pause()
        await user.click("#swap")
        await user.click("#change-rules")
        await user.reaches(HouseRulesDialog)
        await user.press("6", "enter")
        await user.reaches(NewGameDialog)
        fill(user, seed="12")
        await user.press("ctrl+s")
        live = (await user.reaches(PlayScreen)).live
        assert live.names == [LEVELS[0].name, "You", LEVELS[1].name]
        assert live.game.start == Game(Rules(players=3, tracks=6), 12).position
    async with start_app() as user:
        await user.press("p")
        await user.reaches(NewGameDialog)
        await user.press("enter")
        again = (await user.reaches(PlayScreen)).live
        assert (again.names, again.game.rules) == (live.names, live.game.rules)


@pytest.mark.slow
async def test_bad_fields_are_named_and_a_pasted_position_sets_the_table(start_app):
    async with start_app() as user:
        await user.press("p")
        await user.reaches(NewGameDialog)
        for fields, cause in [
            ({"seed": "[/x]"}, 'seed must be a whole number, not "[/x]"'),
            ({"seed": "", "position": "RB/GY"}, "is not a position"),
        ]:
            fill(user, **fields)
            await user.press("ctrl+s")
            await user.sees(cause)
        fill(user, position=THREE_SEATS)
        await user.sees("Seat 3")
        await user.press("ctrl+s")
        assert await user.is_asked() == Position.parse(THREE_SEATS)


@pytest.mark.slow
async def test_play_from_a_position_gives_the_person_the_move(start_app):
    position = Position.parse(THREE_SEATS.replace("1 take", "2 take"), Rules(hand_penalty=3))
    async with start_app() as user:
        user.app.open(destinations.NewGame(position))
        await user.reaches(NewGameDialog)
        await user.press("enter")
        assert await user.is_asked() == position
        assert user.screen.live.people == [1]


@pytest.mark.parametrize(
    ("named", "size", "seat", "seats"),
    [
        (["greedy"], None, None, ["person", "greedy"]),
        (["greedy", "random"], None, 3, ["greedy", "random", "person"]),
        (["greedy"], 4, 2, ["greedy", "person", "greedy", "greedy"]),
        (["greedy", "Ada=Person"], None, None, ["greedy", "Ada=Person"]),
        (["person"], None, None, ["person", "person"]),
    ],
)
def test_the_command_line_fills_the_table(named, size, seat, seats):
    assert table_for(named, size, seat) == seats


def test_a_table_that_cannot_be_is_refused():
    with pytest.raises(InputError, match="5 players do not fit a table of 4"):
        table_for(["greedy"] * 4, None, None)
    with pytest.raises(InputError, match="no seat 3 at a table of 2"):
        table_for(["greedy"], None, 3)
    with pytest.raises(InputError, match='did you mean "beginner"'):
        seat_players(["person", "beginer"], "You")


pieces = st.sampled_from(["person", "=", "Beginner", "greedy", ":", "mcts:sims=", "1", " ", ".py"])


@given(st.lists(st.lists(pieces | st.text(max_size=3), max_size=4).map("".join), max_size=4))
def test_any_seats_give_distinct_names_or_an_input_error(seats):
    try:
        players = seat_players(seats, "You")
    except InputError:
        return
    assert len({player.name for player in players}) == len(seats)
