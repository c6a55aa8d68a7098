import subprocess
import sys

import pytest

from potion_ai import InputError, Rules, read_games
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import (
    ENDINGS,
    GameIndex,
    Place,
    RecordWriter,
    cache,
    encode_game,
    frames,
    load_game,
    save_game,
)
from potion_ai.records.selection import Selection


@pytest.fixture
def stored(fresh_cache, monkeypatch):
    """The folder of stored indexes, for which every file is large enough."""
    monkeypatch.setattr(cache, "WORTH_STORING", 1)
    return fresh_cache / "indexes"


def test_games_come_in_the_order_of_the_schedule(tmp_path, games):
    writer = RecordWriter(tmp_path / "games.potion", Rules())
    for number in (3, 0, 5, 1, 4, 2):
        writer.append(encode_game(games[number]))
    assert list(read_games(tmp_path)) == games
    assert load_game(tmp_path, 4) == games[3]


def test_rows_agree_with_the_games_of_several_files(file, games, make_record):
    extra = make_record(7, Rules(players=3), ["Bo", "Eve", "Bo"], stop_after=7, resigned=2)
    save_game(file.with_name("a.potion"), extra)
    index = GameIndex(file.parent)
    for row, game in zip(index.rows, [extra, *games], strict=True):
        seats = len(game.players)
        assert [index.names[name] for name in row["players"] if name >= 0] == game.players
        assert (row["seats"], row["scores"][:seats].tolist()) == (seats, game.scores)
        assert [seat for seat in range(4) if row["winners"] >> seat & 1] == game.winners
        assert (ENDINGS[row["ending"]], row["moves"]) == (game.ending, len(game.moves))
        assert row["seconds"].sum() == pytest.approx(sum(game.times))
    assert index.rows["forfeit"].tolist() == [2] + [-1] * 6


def test_a_missing_game_is_named(file, tmp_path_factory):
    with pytest.raises(InputError, match="no game 7; its games are 1 to 6"):
        load_game(file, 7)
    with pytest.raises(InputError, match="holds 6 games"):
        load_game(file)
    with pytest.raises(InputError, match=r"no \.potion files"):
        read_games(tmp_path_factory.mktemp("empty"))


def test_refreshing_takes_in_new_games_and_notes(stored, file, make_record):
    index = GameIndex(file)
    assert not index.refresh()
    RecordWriter(file, Rules()).append(encode_game(make_record(8, tags={"deal": 0, "slot": 2})))
    notebook = Notebook(GameIndex(file), 4)
    notebook.comment(Place(), "hello")
    assert index.refresh()
    assert index.rows["id"].tolist() == [0, 1, 8, 2, 3, 4, 5]
    assert index.rows["has_notes"].nonzero()[0].tolist() == [4]
    notebook.undo()
    index.refresh()
    assert not index.rows["has_notes"].any()


def test_a_stored_index_spares_the_scan(stored, file, monkeypatch):
    Notebook(GameIndex(file), 1).comment(Place(), "kept")
    first = GameIndex(file)
    starts, scan = [], frames.scan
    monkeypatch.setattr(frames, "scan", lambda f, at, gap: starts.append(at) or scan(f, at, gap))
    second = GameIndex(file)
    assert starts == [file.stat().st_size]
    assert (second.rows == first.rows).all()
    assert second.load(1).notes[0].text == "kept"


def test_a_stored_index_does_not_hide_new_damage(stored, file, games, read):
    GameIndex(file)
    file.write_bytes(file.read_bytes().replace(str(games[2].start).encode(), b"x" * 5).ljust(9999))
    found, damage = read(file)
    assert found == games[:2] + games[3:]
    assert damage


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:-9], lambda data: data[:-9] + bytes(9), bytes]
)
def test_a_spoilt_or_unwritable_cache_only_costs_time(stored, file, games, spoil, monkeypatch):
    GameIndex(file)
    (index,) = stored.iterdir()
    index.write_bytes(spoil(index.read_bytes()))
    assert list(read_games(file)) == games
    monkeypatch.setenv("POTION_CACHE", str(file))
    assert list(read_games(file)) == games


@pytest.mark.slow
def test_listing_games_does_not_load_the_engine(file):
    code = f"""
import sys
from potion_ai.records import GameIndex
from tui.replay.list_screen import GameListScreen
assert len(GameIndex({str(file)!r})) == 6 and "numba" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)


def lead(game):
    best, second = sorted(game.scores, reverse=True)[:2]
    return best - second if game.ending == "finished" else -1


def winning(game):
    return [game.players[seat] for seat in game.winners]


@pytest.mark.parametrize(
    ("selection", "passes"),
    [
        (Selection(player="MCTS"), lambda game: "mcts" in game.players),
        (Selection(player="mct"), lambda game: any("mct" in name for name in game.players)),
        (Selection(player="bo vs mcts2"), lambda game: {"Bo", "mcts2"} <= set(game.players)),
        (Selection(winner=" bo"), lambda game: "Bo" in winning(game)),
        (Selection(margin="8"), lambda game: lead(game) >= 8),
        (Selection(margin="< 5"), lambda game: 0 <= lead(game) < 5),
        (Selection(margin="3-9", player="Bo"), lambda g: 3 <= lead(g) <= 9 and "Bo" in g.players),
    ],
)
def test_filters_choose_what_reading_every_game_would(tmp_path, make_record, selection, passes):
    tables = [["mcts", "Bo"], ["Bo", "mcts2", "Cy"], ["Cy", "Di"]] * 6
    games = [make_record(n, Rules(players=len(names)), names) for n, names in enumerate(tables)]
    games.append(make_record(99, stop_after=20))
    for game in games:
        save_game(tmp_path / "a.potion", game)
    index = GameIndex(tmp_path)
    expected = [number for number, game in enumerate(games) if passes(game)]
    assert 0 < len(expected) < len(games)
    assert selection.rows(index).tolist() == expected
    leads = [lead(games[row]) for row in Selection(order="margin").rows(index)]
    assert leads == sorted(map(lead, games), reverse=True)


def test_a_margin_that_cannot_be_read_says_what_would_work(file):
    with pytest.raises(InputError, match="3-5"):
        Selection(margin="big").rows(GameIndex(file))
