import pytest
from textual import events

from potion_ai import Game, Move, Position
from tui.board.move_entry import MoveEntry
from tui.home.screen import HomeScreen
from tui.play.new_game import NewGameDialog


@pytest.mark.parametrize("key", ["P", "ح"])
@pytest.mark.slow
async def test_a_key_works_under_caps_lock_and_on_a_persian_keyboard(start_app, key):
    async with start_app() as user:
        await user.reaches(HomeScreen)
        await user.press(key)
        form, position = await user.reaches(NewGameDialog), str(Game(seed=1).position)
        field = form.query_one("#position")
        field.post_message(events.Paste(position.replace(" ", "\r\n", 3)))
        await user.until(lambda: field.value)
        assert field.value == position


@pytest.mark.parametrize("allows_draws", [True, False])
def test_a_draw_can_be_typed_only_where_it_may_be_chosen(allows_draws):
    position = Position.parse("Y/BG/BR/R/- 1,4 RY:17,22:25:3 BG:16,19:2:3 1 brew")
    entry = MoveEntry(position, allows_draws=allows_draws)
    assert all(map(entry.type, "end:RRRB:-"))
    assert entry.choose() == (Move.parse("end:RRRB:-") if allows_draws else None)
    assert ("cannot choose the draw" in entry.error) != allows_draws
