import dataclasses
import io
import zlib
from pathlib import Path

import msgpack
import pytest

from potion_ai import Card, InputError, Rules, read_games
from potion_ai.records import Forfeit, RecordWriter, encode_game, load_game, save_game
from potion_ai.records.frames import frame

STORED = Path(__file__).parent / "format-1.potion"
OWN_DECK = [Card((n % 3 + 1, 0, 1, 0, n % 2), n, n % 2, f"طلسم {n}") for n in range(24)]


def payloads(path):
    """A reader that knows only docs/reference/formats.md."""
    for marker, checksum, payload in msgpack.Unpacker(io.BytesIO(path.read_bytes())):
        assert (marker, checksum) == (b"POT", zlib.crc32(payload))
        yield msgpack.unpackb(payload)


def test_a_file_is_plain_msgpack_as_documented(file, games):
    header, twin, first, *others = payloads(file)
    assert header == twin
    assert header[:2] == [0, 1]
    assert header[3]["explosions"] == "sweep"
    assert header[4][0] == [[3, 0, 0, 0, 0], 2, 1, "Ember Tonic"]
    game = games[0]
    spent = [0, 0]
    for position, seconds in zip(game.positions(), game.times, strict=False):
        spent[position.mover] += round(seconds * 1e6)
    winners = sum(2**seat for seat in game.winners)
    summary = [game.scores, winners, 0, -1, len(game.moves), spent]
    assert first[:12] == [1, header[2], 0, 0, 0, ["Ada", "Bo"], *summary]
    assert msgpack.unpackb(first[12])[:2] == [str(game.start), " ".join(map(str, game.moves))]
    assert len(others) == 5


@pytest.mark.parametrize(
    "fields",
    [
        {"rules": Rules(players=4, explosions="collision", tracks=7)},
        {"rules": Rules(players=3, deck=OWN_DECK, hand_size=2)},
        {"stop_after": 0},
        {"stop_after": 5, "resigned": 1},
        {"stop_after": 5, "forfeit": Forfeit(0, "raised", "Traceback\n  line 1")},
        {"players": ["[/x]\x1b[31m", "你好"], "tags": {"specs": ["a", "b"], "deal": "x"}},
    ],
)
def test_a_game_comes_back_as_it_was_saved(tmp_path, make_record, fields):
    record = make_record(3, **fields)
    save_game(tmp_path / "a.potion", record)
    assert load_game(tmp_path / "a.potion") == record


@pytest.mark.parametrize(
    ("players", "winners"), [("ABAB", [1, 3]), ("ABCA", [1, 2]), ("AAAA", [1, 2, 3])]
)
def test_a_bot_wins_nothing_through_another_seat_when_it_forfeits(make_record, players, winners):
    record = make_record(1, Rules(players=4), list(players), 4, forfeit=Forfeit(0, "crash"))
    assert record.winners == winners


def test_the_other_seats_share_the_win_after_a_forfeit(make_record):
    record = make_record(1, Rules(players=3), stop_after=4, forfeit=Forfeit(1, "timeout"))
    assert (record.ending, record.winners) == ("forfeit", [0, 2])


def test_what_msgpack_cannot_hold_is_kept_as_text(tmp_path, make_record):
    save_game(tmp_path / "a.potion", make_record(players=["a\udc80", "b"], tags={"seed": 10**30}))
    record = load_game(tmp_path / "a.potion")
    assert (record.players, record.tags) == (["a?", "b"], {"seed": str(10**30)})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"players": ["alone"]}, "2 names"),
        ({"times": []}, "0 times"),
        ({"id": "12"}, "16 hexadecimal digits"),
        ({"winners": []}, "has winners"),
        ({"ending": "forfeit"}, "the seat that lost"),
    ],
)
def test_a_record_that_could_not_be_read_back_is_not_written(games, change, cause):
    with pytest.raises(InputError, match=cause):
        encode_game(dataclasses.replace(games[0], **change))


def test_games_take_under_500_bytes(make_record):
    from bots import create_bot
    from potion_ai import Game, GameRecord

    sizes = []
    for seed in range(20):
        game, bot = Game(seed=seed), create_bot("greedy", seed=seed)
        while not game.position.is_over:
            game.play(bot.choose(game.position))
        times = [0.05] * len(game.moves)
        sizes.append(len(encode_game(GameRecord.of(game, ["mcts:ms=50", "greedy"], times=times))))
    assert sum(sizes) / len(sizes) < 500


def test_files_joined_end_to_end_keep_each_games_rules(file, games, tmp_path, make_record):
    other = make_record(9, Rules(marker_points=2))
    save_game(tmp_path / "other", other)
    file.write_bytes(file.read_bytes() + (tmp_path / "other").read_bytes())
    assert list(read_games(file)) == [*games, other]


def test_unknown_kinds_and_fields_are_skipped_and_kept(file, games, read):
    later = frame(msgpack.packb([77, "a review"]))
    entries = [frame(msgpack.packb([*payload, "more"])) for payload in payloads(file)]
    file.write_bytes(b"".join(entries) + later)
    assert read(file) == (games, [])
    save_game(file, games[2])
    assert file.read_bytes().endswith(entries[-1] + later)


def test_a_newer_format_is_refused_by_readers_and_writers(tmp_path, games):
    path = tmp_path / "new.potion"
    path.write_bytes(written := frame(msgpack.packb([0, 99, "unknown"])))
    for attempt in (
        lambda: read_games(path),
        lambda: read_games(tmp_path),
        lambda: RecordWriter(path, Rules()),
        lambda: save_game(path, games[0]),
    ):
        with pytest.raises(InputError, match=r"format 99.*upgrade"):
            attempt()
    assert path.read_bytes() == written


def test_the_stored_file_of_format_1_still_opens(read):
    (first, second), damage = read(STORED)
    assert damage == []
    assert (first.id, first.players, first.ending) == (
        "0000000000000001",
        ["Ada", "بهار"],
        "finished",
    )
    assert first.positions()[-1].scores() == first.scores
    assert [(note.move, note.text) for note in first.notes] == [(0, "Two\nlines"), (3, "Better")]
    assert [item.text for item in first.annotations if item.kind == "mark"] == ["?!"]
    assert (second.rules.players, second.rules.explosions) == (3, "collision")
    assert second.forfeit == Forfeit(1, "raised an error", "Traceback")
