"""Find the most lopsided game of a run, annotate it, export it, and open it in another home."""

import pytest

from potion_ai import read_games
from potion_ai.records import Place
from tui.replay.list_screen import GameListScreen
from tui.replay.screen import ReplayScreen


def margin(record):
    return max(record.scores) - min(record.scores)


@pytest.mark.slow
async def test_an_annotated_game_travels_to_another_home(
    start_app,
    run_potion,
    tmp_path,
    monkeypatch,
):
    def potion(*words):
        status, _, complaint = run_potion(*words)
        assert status == 0, complaint

    run, letter = tmp_path / "run", tmp_path / "rout.txt"
    potion("tournament", "greedy", "random", "--deals", 6, "--seed", 3, "--jobs", 1, "--out", run)

    async with start_app(lambda: GameListScreen(run)) as user:
        await user.sees("Margin")
        await user.press("s", "s")
        await user.sees("widest margin first")
        await user.press("enter")
        replay = await user.reaches(ReplayScreen)
        record, number = replay.record, replay.notebook.row + 1
        assert margin(record) == max(map(margin, read_games(run)))

        other, third = [m for m in record.start.legal_moves() if m != record.moves[0]][:2]
        await user.press("t")
        await user.until(lambda: replay.is_asking)
        await user.type_move(other)
        await user.until(lambda: replay.place == Place(0, (other,)))
        await user.press("escape")
        await user.until(lambda: not replay.is_asking)
        await user.press("c")
        await user.sees("Comment on move 1")
        await user.press(*"Kinder", "ctrl+s")
        await user.until(lambda: replay.record.notes)

    note = "A rout.\nچه بازی‌ای! [/x]"
    on_move_one = "--game", number, "--move", 1
    potion("annotate", run, *on_move_one, "--text", note, "--mark", "?!", "--variation", third)
    potion("export", run, "--game", number, "--out", letter)

    monkeypatch.setenv("POTION_HOME", str(tmp_path / "friend"))
    potion("import", letter)
    (arrived,) = read_games(tmp_path / "friend" / "games")
    assert (arrived.id, arrived.moves, arrived.scores) == (record.id, record.moves, record.scores)
    assert {note.text for note in arrived.notes} == {note, "Kinder"}

    async with start_app() as user:
        await user.sees("Saved games")
        await user.press("g")
        await user.reaches(GameListScreen)
        await user.sees("greedy")
        await user.press("enter")
        replay = await user.reaches(ReplayScreen)
        assert replay.game.branches(Place()) == [Place(0, (other,)), Place(0, (third,))]
        assert replay.game.mark(Place(1)) == "?!"
        await user.press("right", "right_square_bracket")
        await user.until(lambda: "Kinder" in replay.notes_here().plain)
