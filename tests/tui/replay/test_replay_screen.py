import asyncio
import dataclasses
import os
import threading
from pathlib import Path

import pytest

from potion_ai import Candidate, Rules
from potion_ai.annotations.notebook import Notebook
from potion_ai.annotations.tree import GameTree
from potion_ai.records import Annotation, Forfeit, GameIndex, Place, load_game, save_game
from tui.replay import captions
from tui.replay.comment_dialog import CommentDialog
from tui.replay.list_screen import GameListScreen
from tui.replay.screen import ReplayScreen

STORED = Path(__file__).parents[2] / "potion_ai" / "records" / "format-1.potion"


async def click_line(user, place):
    moves = user.screen.move_list
    await user.click(moves, offset=(5, 1 + moves.line_of(place) - moves.scroll_offset.y))


def saved(file):
    return [(item.kind, item.move, item.text) for item in load_game(file, 1).annotations]


@pytest.mark.slow
async def test_keys_step_through_the_whole_game_and_back(replay, games):
    positions, moves = games[0].positions(), games[0].moves
    turn_starts = [number for number, move in enumerate(moves, 1) if move.kind == "end"]
    async with replay() as user:
        board = user.screen.board
        for position in (*positions[1:], positions[-1]):
            await user.press("right")
            assert board.position == position
        assert " wins, " in user.text
        for key, number in (
            ("up", turn_starts[-1]),
            ("left", turn_starts[-1] - 1),
            ("home", 0),
            ("left", 0),
            ("down", turn_starts[0]),
            ("down", turn_starts[1]),
            ("end", len(moves)),
        ):
            await user.press(key)
            assert board.position == positions[number]
        await user.press("g", "7", "enter")
        await user.until(lambda: board.position == positions[7])
        await click_line(user, Place(9))
        await user.until(lambda: board.position == positions[9])


async def test_autoplay_runs_to_the_end_and_a_step_stops_it(replay, games, monkeypatch):
    last = len(games[0].moves)
    async with replay(last - 6) as user:
        await user.press("space", "left")
        assert not user.screen._autoplay
        monkeypatch.setattr("tui.replay.viewer.AUTOPLAY_SECONDS", 0.01)
        await user.press("space")
        await user.until(lambda: not user.screen._autoplay)
        assert user.screen.place == Place(last)


async def test_best_moves_are_never_those_of_another_position(replay, games, monkeypatch):
    positions, asked, stopped = games[0].positions(), [], threading.Event()

    class SlowAtTheStart:
        def candidates(self, position, also, checked):
            asked.append(position)
            if position == positions[0]:
                stopped.wait(60)
            return [Candidate(position.legal_moves()[-1], 0.75 if position.mover else 0.25)]

        stop = staticmethod(stopped.set)

    monkeypatch.setattr("tui.replay.best_moves.Analyzer", lambda method: SlowAtTheStart())
    async with replay() as user:
        await user.press("i")
        await user.until(lambda: asked)
        await user.press("down")
        await user.sees("75%")
        assert stopped.is_set()
        assert "25%" not in user.text
        user.screen.action_step(True)
        assert user.screen.best_moves.candidates == []


@pytest.mark.slow
async def test_a_click_on_a_best_move_plays_it(replay, games):
    async with replay() as user:
        await user.press("i")
        panel = user.screen.best_moves
        await user.until(lambda: len(panel.candidates) == 5 and not user.app.workers)
        move = panel.candidates[1].move
        await user.click(panel, offset=(3, 2))
        await user.until(lambda: user.screen.board.position == games[0].start.after(move))


@pytest.mark.slow
async def test_comments_and_marks_are_saved_and_undone(replay, file):
    async with replay(3) as user:
        await user.press("c", *"one", "enter", *"two", "ctrl+s", "6")
        assert saved(file) == [("comment", 3, "one\ntwo"), ("mark", 3, "?!")]
        await user.sees("?! inaccuracy")
        await user.press("e", "s", "ctrl+s", "m", "enter")
        await user.until(lambda: saved(file) == [("comment", 3, "one\ntwos"), ("mark", 3, "!")])
        await user.press("end", "u", "u", "u")
        assert (saved(file), user.screen.place) == ([("comment", 3, "one\ntwo")], Place(3))
        await user.press("U")
        assert len(saved(file)) == 2


@pytest.mark.slow
async def test_what_was_typed_survives_escape_and_a_failed_save(replay, file):
    async with replay() as user:
        await user.press("c", *"keep", "escape", "enter")
        await user.reaches(CommentDialog)
        away = file.rename(file.with_name("away"))
        await user.press("ctrl+s")
        await user.sees("Not saved")
        away.rename(file)
        await user.press("ctrl+s")
        assert saved(file) == [("comment", 0, "keep")]
        await user.press("c", "x", "escape", "y")
        await user.reaches(ReplayScreen)
        assert len(saved(file)) == 1


@pytest.mark.slow
async def test_variations_are_played_promoted_and_deleted_on_the_board(replay, file, games):
    start = games[0].start
    one, two = [move for move in start.legal_moves() if move != games[0].moves[0]][:2]

    def lines():
        return [[str(move.bare) for move in item.line] for item in load_game(file, 1).annotations]

    async with replay() as user:
        await user.press("t")
        await user.type_move(one)
        await user.type_move("end")
        await user.press("home")
        await user.click_move(two)
        await user.until(lambda: lines() == [[str(one), "end"], [str(two)]])
        await user.press("escape", "plus")
        assert lines() == [[str(two)], [str(one), "end"]]
        await user.press("right_square_bracket")
        assert user.screen.board.position == start.after(one)
        await user.press("x")
        assert (lines(), user.screen.place) == ([[str(two)]], Place())
        await user.press("u")
        assert lines() == [[str(two)], [str(one), "end"]]
    assert load_game(file, 1).moves == games[0].moves


async def test_another_windows_note_appears(replay, file):
    async with replay(2) as user:
        Notebook(GameIndex(file), 0).comment(Place(2), "from next door")
        await user.sees("from next door")


@pytest.mark.slow
async def test_playing_from_here_leaves_the_game_untouched(replay, file, games):
    before = file.read_bytes()
    async with replay(2) as user:
        old = user.screen
        await user.press("p")
        await user.until(lambda: user.screen is not old)
        await user.pause()
        await user.press("ctrl+s")
        assert await user.is_asked() == games[0].positions()[2]
    assert file.read_bytes() == before


@pytest.mark.slow
async def test_the_review_opens_at_the_move_on_screen(replay, games, fresh_cache):
    from tui.review.screen import ReviewScreen

    async with replay(4) as user:
        await user.press("v")
        review = await user.reaches(ReviewScreen)
        assert (review.record, review.place) == (games[0], Place(4))


@pytest.mark.slow
async def test_awkward_text_stays_text_at_any_size(start_app, tmp_path, make_record, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    awkward = "[/x] \x1b[31m [b سلام 你好 🧪"
    names, forfeit = [awkward] * 4, Forfeit(0, awkward, awkward)
    file = tmp_path / ("[b.potion" if os.name == "nt" else "[b\x1b.potion")
    save_game(file, make_record(1, Rules(players=4), names, 3, forfeit=forfeit))
    for _ in range(2):
        Notebook(GameIndex(file), 0).comment(Place(3), awkward)
    async with start_app(GameListScreen(file)) as user:
        for keys in ([], ["enter"], ["end", "i", "4"], ["e"], ["enter"], ["escape", "z"]):
            await user.press(*keys)
            await user.pause()
            await user.sees("[/x]")
            assert "\x1b" not in user.text
        await user.press("z")
        await user.sees("▶ 3 ")
        await user.sees("?? blunder")
        await user.resize_terminal(40, 10)
        await user.sees("too small")
        await user.resize_terminal(170, 50)
        await user.sees("forfeited: [/x]")


def test_the_replay_looks_as_it_did(snap_compare):
    from tui.app import PotionApp

    async def into_the_variation(pilot):
        async with asyncio.timeout(120):
            while not isinstance(pilot.app.screen, ReplayScreen):
                await pilot.pause(0.05)
        await pilot.pause()
        await pilot.press("right_square_bracket")
        pilot.app.screen.board.visible = False  # it has snapshots of its own

    app = PotionApp(lambda: ReplayScreen(STORED, f"{1:016x}", 3))
    assert snap_compare(app, run_before=into_the_variation)


def test_a_comment_of_very_many_lines_is_shown_in_part(make_record):
    note = Annotation("comment", Place(1), "x\n" * 40_000)
    game = GameTree(dataclasses.replace(make_record(), annotations=(note,)))
    lines = captions.notes(game, Place(1)).plain.splitlines()
    assert lines == ["x"] * 500 + ["… 79,001 more characters, which `potion export` writes."]
