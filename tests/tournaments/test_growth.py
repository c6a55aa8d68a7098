"""Work grows no faster than its job, and long steps report their progress.

Work is measured as the number of function calls, at two sizes.
"""

import contextlib
import cProfile
import dataclasses
import io
import pstats

import pytest

from bots.players import searcher
from potion_ai import Rules
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import Annotation, GameIndex, Place, codec, encode_game, save_game
from potion_ai.records.entrants import Entrant
from potion_ai.records.roster import Appearance, Roster
from potion_ai.records.writing import save_games
from potion_ai.support.progress import showing_waits
from potion_ai.text_format.transfer import export_game, import_games
from tournaments.analysis.highlights import publish
from tournaments.reports.exports import write_table
from tournaments.stats.standings import read_standings


def assert_linear(prepare, size):
    """`prepare(size)` returns the work. Four times the size may take five times the calls."""

    def calls(size):
        profile = cProfile.Profile()
        profile.runcall(prepare(size))
        return pstats.Stats(profile).total_calls

    calls(1)  # fills the caches
    assert calls(4 * size) < 5 * calls(size)


def test_telling_players_apart_in_many_files():
    def prepare(files):
        seen = [Appearance(Entrant(name), f"{n}", False) for n in range(files) for name in "ab"]
        return lambda: Roster(seen).players({each.run for each in seen})

    assert_linear(prepare, 50)


def test_standings_and_tables_of_many_files_and_players(tmp_path, make_record):
    game = make_record()

    def prepare(files):
        (folder := tmp_path / str(files)).mkdir()
        for number in range(files):
            record = dataclasses.replace(game, id=f"{number:016x}", players=["me", f"p{number}"])
            data = codec.encode_header(game.rules, {}) + encode_game(record)
            (folder / f"{number}.potion").write_bytes(data)

        def work():
            read_standings(index := GameIndex(folder))
            write_table(index, "games", "csv", io.BytesIO(), pytest.fail)

        return work

    assert_linear(prepare, 25)


def test_exporting_and_importing_a_game_with_many_notes_and_a_copy(tmp_path, make_record):
    def prepare(count):
        notes = tuple(Annotation("comment", Place(1), str(n), n) for n in range(count))
        record = dataclasses.replace(make_record(stop_after=2), annotations=notes)
        folder, text = tmp_path / str(count), tmp_path / f"{count}.txt"
        for name in "ab":
            save_game(folder / f"{name}.potion", record)
        export_game(record, text)
        return lambda: (export_game(record, text, GameIndex(folder)), import_games(text, folder))

    assert_linear(prepare, 100)


def test_a_long_variation_does_not_replay_the_game_for_each_move(
    tmp_path, make_record, monkeypatch
):
    def replays(moves):
        save_game(file := tmp_path / f"{moves}.potion", record := make_record(stop_after=0))
        notebook, seen, positions = Notebook(GameIndex(file), 0), [], type(record).positions
        line = make_record(stop_after=moves).moves
        with monkeypatch.context() as patch:
            patch.setattr(type(record), "positions", lambda it: seen.append(1) or positions(it))
            assert notebook.play(Place(), *line) == Place(0, tuple(line))
        return len(seen)

    assert replays(12) == replays(3)


@pytest.fixture
def games(tmp_path, make_record):
    save_games(tmp_path / "a.potion", [make_record(seed, Rules(depth=3)) for seed in range(2)])
    return tmp_path


@pytest.mark.slow
def test_a_report_indexes_once_searches_no_lines_and_shows_each_step(games, monkeypatch):
    labels = []

    def display(label):
        return contextlib.nullcontext(lambda done, total: labels.append(label))

    monkeypatch.setattr(searcher, "expected_line", lambda *_: pytest.fail("a line was searched"))
    with showing_waits(display):
        publish(index := GameIndex(games), read_standings(index))
        write_table(index, "moves", "csv", io.BytesIO(), pytest.fail)
    assert labels.count("Indexing the games") == 1
    assert list(dict.fromkeys(labels)) == [
        "Indexing the games",
        "Fitting the ratings",
        "Looking for games worth seeing",
        "Checking the biggest blunders",
        "Writing the report's replays",
        "Writing the table",
    ]


def test_cancelling_the_indexing_is_not_taken_for_damage(games):
    def cancel(done, total):
        raise InterruptedError

    with showing_waits(lambda _: contextlib.nullcontext(cancel)), pytest.raises(InterruptedError):
        GameIndex(games)
