import time

import pytest
from textual.widgets import Input, TextArea

from potion_ai import read_games
from tournaments import Plan, run_tournament
from tournaments.planning.sprt import Sprt
from tournaments.reports.live import LiveFolder
from tournaments.results.folder import read_status, stop_run
from tournaments.stats.standings import read_standings
from tui.common import Confirm
from tui.replay.screen import ReplayScreen
from tui.watch.forms import NewTournamentDialog, OpenFolderDialog
from tui.watch.list_screen import TournamentsScreen
from tui.watch.screen import WatchScreen

BOTS = ["[/x]=greedy", "玩家 [b=random"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    run_tournament(Plan.of(BOTS, deals=20), folder, jobs=1, report=False)
    return folder


@pytest.mark.slow
async def test_a_finished_run_shows_every_panel_and_replays_a_game(start_app, finished):
    async with start_app(TournamentsScreen) as user:
        await user.press("o")
        await user.reaches(OpenFolderDialog)
        user.screen.query_one(Input).value = str(finished)
        await user.press("enter")
        await user.sees("Finished · 40 of 40 games")
        games = list(read_games(finished))
        wins = sum(game.players[seat] == "[/x]" for game in games for seat in game.winners)
        line = next(line for line in user.text.splitlines() if " 1  [/x]" in line)
        assert f"{wins / 40:.1%}" in line and "├" in line and "┤" in line
        for shown in ["vs 2", "40 games", "started with 0 games"]:
            await user.press("tab")
            await user.until(lambda shown=shown: shown in user.text.split("4 Log")[1])
        await user.press("1", "down", "enter")
        assert (await user.reaches(ReplayScreen)).record.id == games[-2].id
        await user.press("escape")
        await user.reaches(WatchScreen)
        await user.resize_terminal(140, 44)
        await user.until(lambda: "vs 2" in user.text and "started with" in user.text)
        await user.press("escape")
        await user.sees("[/x] · 玩家 [b")


@pytest.mark.slow
def test_the_rating_plot_shows_what_a_shorter_run_would_have_said(finished, tmp_path):
    run_tournament(Plan.of(BOTS, deals=5), tmp_path, jobs=1, report=False)
    live, early = LiveFolder(finished), read_standings(tmp_path).players[0]
    history = dict(live.snapshot().history[early.name])
    assert history[10] == pytest.approx(early.elo)
    assert history[40] == pytest.approx(read_standings(finished).players[0].elo)


@pytest.mark.slow
async def test_a_run_started_from_the_form_outlives_the_app(start_app, tmp_path):
    folder = tmp_path / "night"
    try:
        async with start_app(TournamentsScreen) as user:
            await user.press("enter")
            form = await user.reaches(NewTournamentDialog)
            form.query_one(TextArea).text = "greedy\n\ngredy"
            for name, value in {"duration": "5m", "jobs": "1", "out": str(folder)}.items():
                form.query_one(f"#{name}", Input).value = value
            await user.press("ctrl+s")
            await user.sees('did you mean "greedy"')
            form.query_one(TextArea).text = "greedy\nmcts:ms=5"
            await user.press("ctrl+s")
            await user.sees("Running")
            await user.sees(" left")
        seen, deadline = read_status(folder).games, time.monotonic() + 90
        while read_status(folder).games <= seen:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        async with start_app(WatchScreen(folder)) as user:
            await user.sees("Running")
            await user.press("x")
            await user.reaches(Confirm)
            await user.press("enter")
            await user.sees("Interrupted")
    finally:
        if folder.exists():
            stop_run(folder)


@pytest.mark.slow
async def test_the_profile_of_any_bot_opens_from_the_standings(start_app, finished):
    async with start_app(WatchScreen(finished)) as user:
        await user.sees("Finished · 40 of 40 games")
        await user.press("o")
        await user.sees("Whose profile?")
        await user.press("down", "enter")
        await user.sees(f"Profile of {read_standings(finished).players[1].name}")


@pytest.mark.slow
async def test_a_folder_that_is_damaged_while_watched_gets_a_message(start_app, finished, tmp_path):
    (tmp_path / "tournament.json").write_bytes((finished / "tournament.json").read_bytes())
    async with start_app(WatchScreen(tmp_path)) as user:
        await user.sees("No game has finished yet")
        await user.press("enter", "o", "3")
        await user.sees("The ratings appear with the first games")
        (tmp_path / "tournament.json").write_text("[/x")
        await user.sees("damaged")


async def test_a_running_sprt_shows_its_llr_once(start_app, tmp_path, monkeypatch):
    seen = []
    plan = Plan.of(["greedy", "random"], deals=4, sprt=Sprt(0, 5))
    run_tournament(plan, tmp_path, jobs=1, report=False, progress=seen.append)
    assert seen[0].running and "LLR" in seen[0].message
    monkeypatch.setattr("tournaments.reports.live.read_status", lambda folder: seen[0])
    async with start_app(lambda: WatchScreen(tmp_path)) as user:
        await user.sees("SPRT: LLR")
        assert user.text.count("LLR") == 1
