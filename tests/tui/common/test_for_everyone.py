import asyncio

import psutil
import pytest

from potion_ai import Rules
from tui.app import PotionApp
from tui.common import Confirm, Dialog, PotionScreen, help
from tui.common.compiling import Compiling
from tui.home.screen import HomeScreen
from tui.play.live_game import LiveGame
from tui.play.players import Player
from tui.play.result_dialogs import ResultDialog
from tui.play.screen import PlayScreen

ODD = ["[/x]", "[b", "آرش 玩家 🧪", "\x1b[31mred\x07"]


def odd_table():
    return PlayScreen(LiveGame.begin([Player(name, "person") for name in ODD], Rules(players=4), 1))


async def test_odd_names_stay_text_on_the_board_in_titles_toasts_and_dialogs(start_app):
    async with start_app(odd_table) as user:
        await user.type_move((await user.is_asked()).legal_moves()[0])
        await user.sees("[/x] took")
        assert "[/x] vs [b vs آرش 玩家 🧪 vs �[31mred�" in user.text
        user.screen.notify(ODD[0] + ODD[3], title=ODD[1] + "]")
        await user.sees("[/x]�[31mred�")
        assert "[b]" in user.text
        user.app.clear_notifications()
        await user.press("x")
        await user.reaches(Confirm)
        assert "[b: end this game as a loss?" in user.text
        await user.press("y")
        await user.reaches(ResultDialog)
        assert "[/x]" in user.text and "\x1b" not in user.text


@pytest.mark.parametrize(
    ("first_screen", "keys"), [(None, "p s ?"), (odd_table, "n l x ?")], ids=["home", "play"]
)
@pytest.mark.slow
async def test_dialogs_fit_80_by_24_and_a_tiny_terminal_gets_a_message(
    start_app, first_screen, keys
):
    async with start_app(first_screen) as user:
        for key in keys.split():
            await user.press(key)
            box = (await user.reaches(Dialog)).query_one("#dialog")
            assert box.max_scroll_y == 0 and user.screen.region.contains_region(box.region)
            await user.resize_terminal(40, 10)
            await user.sees("too small")
            await user.press("escape")
            await user.until(lambda: not isinstance(user.screen, Dialog))
            await user.sees("It is 40×10")
            await user.resize_terminal(80, 24)
            await user.until(lambda: "Potion AI" in user.text and "too small" not in user.text)


@pytest.mark.slow
async def test_the_help_card_and_the_rules_are_one_key_away(start_app):
    async with start_app(odd_table) as user:
        await user.press("?")
        await user.sees("two marbles of one colour, from anywhere")
        await user.press("right")
        await user.sees("Pick a marble, or play the move")
        await user.press("escape", "r")
        await user.until(
            lambda: isinstance(user.screen, help.HelpDialog) and user.screen.is_mounted
        )
        await user.sees(help.rules_text().splitlines()[0].lstrip("# "))
        assert "hand_penalty" in user.screen.query_one("#rules-text").source


@pytest.mark.slow
async def test_the_first_compile_holds_up_nothing_and_ends_with_the_app(monkeypatch, tmp_path):
    others = psutil.Process().children()

    def compilers():
        children = psutil.Process().children()
        return [c for c in children if c.status() != "zombie" and c not in others]

    monkeypatch.setenv("POTION_CACHE", str(tmp_path))
    monkeypatch.setattr("bots.kernels.is_prepared", lambda: False)
    async with asyncio.timeout(90), (app := PotionApp()).run_test() as pilot:
        while not compilers():
            await pilot.pause(0.02)
        assert isinstance(app.screen, HomeScreen)
        await pilot.press("l")
        while not isinstance(app.screen, Compiling):
            await pilot.pause(0.02)
        await pilot.press("escape")
        assert isinstance(app.screen, HomeScreen) and compilers()
        await pilot.press("q")
    assert not app.engine_is_ready
    assert not compilers()


@pytest.mark.slow
async def test_a_screens_work_ends_before_its_widgets_go(start_app):
    found = []

    class Busy(PotionScreen):
        def on_mount(self):
            self.run_worker(self.look())

        async def look(self):
            while True:
                found.append(len(self.query("TitleBar")))
                await asyncio.sleep(0)

    async with start_app(Busy) as user:
        await user.press("escape")
        await user.reaches(HomeScreen)
    assert set(found) == {1}
