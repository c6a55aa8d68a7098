from datetime import date

import pytest

from potion_ai import Rules
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import Forfeit, GameIndex, Place, RecordWriter, encode_game
from tui.play.live_game import LiveGame
from tui.play.players import seat_players
from tui.replay.list_screen import GameListScreen
from tui.replay.screen import ReplayScreen


@pytest.mark.slow
async def test_filters_narrow_the_list_and_enter_opens_the_game(start_app, file, games):
    wanted = [
        number
        for number, game in enumerate(games)
        if set(game.players) == {"Ada", "Cy"}
        and game.players.index("Cy") in game.winners
        and abs(game.scores[0] - game.scores[1]) >= 3
    ]
    async with start_app(GameListScreen(file.parent)) as user:
        await user.sees("30 games")
        await user.press("slash", *"ada", "tab", *"cy", "tab", "x")
        await user.sees("a margin reads")
        await user.press("backspace", "3", "enter")
        await user.sees(f"{len(wanted)} of 30 games")
        assert user.screen.table.rows.tolist() == wanted
        await user.press("end", "enter")
        assert (await user.reaches(ReplayScreen)).record == games[wanted[-1]]


@pytest.mark.slow
async def test_a_note_written_in_the_replay_shows_in_the_list(start_app, file):
    async with start_app(GameListScreen(file)) as user:
        await user.sees("30 games")
        await user.click("GameTable", offset=(10, 4))
        await user.reaches(ReplayScreen)
        await user.press("right", "1", "escape")
        screen = await user.reaches(GameListScreen)
        await user.press("n")
        await user.sees("1 of 30 games")
        assert screen.table.rows.tolist() == [4]
        assert "✓" in user.text
        assert "✎" in user.text


@pytest.mark.slow
async def test_sorting_by_margin_and_going_to_a_number(start_app, file, games):
    async with start_app(GameListScreen(file)) as user:
        await user.sees("30 games")
        await user.press("s", "s")
        leads = [abs(game.scores[0] - game.scores[1]) for game in games]
        assert leads[user.screen.table.rows[0]] == max(leads)
        await user.press("g", *"31", "enter", *"12", "enter")
        assert (await user.reaches(ReplayScreen)).record == games[11]


@pytest.mark.slow
async def test_the_cursor_stays_on_its_game_while_a_tournament_runs(start_app, file, make_record):
    async with start_app(GameListScreen(file)) as user:
        await user.sees("30 games")
        await user.press("down", "down")
        late = make_record(77, tags={"deal": 0, "slot": 1})
        RecordWriter(file, Rules()).append(encode_game(late))
        Notebook(GameIndex(file), 0).comment(Place(), "from another terminal")
        await user.sees("31 games")
        await user.sees("✎")
        await user.press("enter")
        assert int((await user.reaches(ReplayScreen)).record.id, 16) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "cannot be read"), (b"", "is empty"), (b"hello", "not a file of Potion games")],
)
@pytest.mark.slow
async def test_a_file_without_games_gets_a_message(
    start_app, tmp_path, monkeypatch, content, message
):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / "[b.potion").write_bytes(content)
    async with start_app(GameListScreen("[b.potion")) as user:
        await user.sees(message)
        await user.press("enter", "end", "s", "g", "n", "d")
        assert isinstance(user.screen, GameListScreen)


async def test_damage_is_told_beside_the_whole_games(start_app, file):
    file.write_bytes(file.read_bytes()[:-5])
    async with start_app(GameListScreen(file)) as user:
        await user.sees("29 games")
        await user.sees("is damaged")
        await user.press("d")
        await user.sees("bytes")


@pytest.mark.slow
async def test_saved_games_show_their_facts_and_can_be_deleted_with_undo(start_app, home):
    live = LiveGame.begin(seat_players(["person", "Brewer"], "You"), Rules.load("fair"))
    live.forfeit = Forfeit(0, "resigned")
    live.save()
    async with start_app(GameListScreen(home / "games")) as user:
        await user.sees("resigned")
        row = next(line for line in user.text.splitlines() if "Brewer" in line)
        assert row.split()[3:-1] == f"{date.today()} You vs Brewer fair resigned – yes".split()
        await user.press("x")
        await user.sees("There are no games here yet")
        assert not live.path.exists()
        await user.press("u")
        await user.sees("You vs Brewer")
    assert GameIndex(live.path).load(0) == live.record()


async def test_a_tournaments_games_cannot_be_deleted(start_app, file):
    async with start_app(GameListScreen(file)) as user:
        await user.sees("30 games")
        await user.press("x")
    assert len(GameIndex(file)) == 30
