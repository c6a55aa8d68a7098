import contextlib
import itertools
import random
import tracemalloc

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from potion_ai import DamageWarning, InputError, Rules, read_games
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import (
    Annotation,
    Forfeit,
    GameIndex,
    Place,
    RecordWriter,
    encode_game,
    frames,
)
from potion_ai.records.codec import Edit, encode_edit, encode_header
from potion_ai.records.selection import Selection
from potion_ai.text_format.writer import write_game


@pytest.fixture(autouse=True)
def no_waiting_for_a_writer(monkeypatch):
    monkeypatch.setattr("potion_ai.records.indexed_file._GRACE_SECONDS", 0)


def spans(data, games):
    encoded = list(map(encode_game, games))
    return [range(data.index(game), data.index(game) + len(game)) for game in encoded]


@pytest.mark.slow
def test_a_cut_anywhere_gives_the_whole_games_and_a_report(file, games, read):
    data = file.read_bytes()
    places = spans(data, games)
    for size in range(places[0].start + 1, len(data), 7):
        file.write_bytes(data[:size])
        found, damage = read(file)
        assert found == [game for game, at in zip(games, places, strict=True) if at.stop <= size]
        assert bool(damage) == all(size != at.stop for at in places)


@pytest.mark.slow
def test_a_flipped_bit_costs_only_the_game_that_it_is_in(file, games, read):
    data = file.read_bytes()
    places = spans(data, games)
    heads = itertools.chain.from_iterable(at[:16] for at in (places[2], places[-1], range(16)))
    for byte in (*heads, *random.Random(1).sample(range(len(data)), 200)):
        file.write_bytes(data[:byte] + bytes([data[byte] ^ 1 << byte % 8]) + data[byte + 1 :])
        found, damage = read(file)
        assert found == [game for game, at in zip(games, places, strict=True) if byte not in at]
        assert damage


@pytest.mark.parametrize("chunk", [5, 16, 17, 1000])
def test_frames_are_found_across_the_ends_of_what_is_read_at_once(file, games, monkeypatch, chunk):
    monkeypatch.setattr(frames, "_CHUNK", chunk)
    file.write_bytes(file.read_bytes().replace(frames.MARKER, b"\x93junk" + frames.MARKER))
    assert list(read_games(file, lambda _: None)) == games


def test_damage_is_a_warning_unless_someone_listens(file, games):
    file.write_bytes(file.read_bytes() + bytes(100))
    with pytest.warns(DamageWarning, match="last 100 bytes"):
        assert list(read_games(file)) == games


def test_a_lost_first_block_loses_no_game_after_it(tmp_path, make_record, read):
    rules, path = Rules(hand_penalty=3), tmp_path / "a.potion"
    games = [make_record(n, rules) for n in range(20)]
    writer = RecordWriter(path, rules)
    for game in games:
        writer.append(encode_game(game))
    data = path.read_bytes()
    path.write_bytes(bytes(4096) + data[4096:])
    whole = [game for game, at in zip(games, spans(data, games), strict=True) if at.start >= 4096]
    assert read(path)[0] == whole


def test_a_game_is_never_read_under_other_rules(file, games, make_record, read):
    file.write_bytes(file.read_bytes() + encode_game(make_record(9, Rules(hand_penalty=3))))
    found, (damage,) = read(file)
    assert found == games
    assert "the rules of 1 of its games are lost" in damage


def test_no_text_can_hold_the_start_of_a_frame():
    lead, follower = frames.MARKER[1:3]
    assert lead >> 5 == 0b110  # in UTF-8 this starts a character of two bytes,
    assert follower >> 6 != 0b10  # and this cannot end one


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file|not found|cannot find"),
        (b"", "is empty"),
        (b"%PDF-1.7" * 99, "not a file of Potion games"),
        (msgpack.packb({"games": []}), "not a file of Potion games"),
        (b"Potion game, format 1\n", "potion import"),
        (frames.MARKER + b"abc", "cut short"),
    ],
)
@pytest.mark.slow
def test_a_file_without_games_gets_a_message(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.potion").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_games(tmp_path / "a.potion")


def test_a_foreign_file_in_a_folder_spoils_no_other(file, games, read):
    (file.parent / "a.potion").write_text("hello")
    (file.parent / "._games.potion").write_text("hello")
    found, (damage,) = read(file.parent)
    assert found == games
    assert "a.potion: not a file of Potion games" in damage


def test_false_starts_are_not_checksummed_one_by_one(file, games, read, monkeypatch):
    summed, crc32 = [], frames.crc32
    monkeypatch.setattr(frames, "crc32", lambda data: summed.append(len(data)) or crc32(data))
    false_start = frames.frame(bytes(100_000))[: frames.HEAD_SIZE]
    file.write_bytes(false_start * 20_000 + file.read_bytes())
    assert read(file)[0] == games
    assert sum(summed) < file.stat().st_size


def test_a_file_full_of_nonsense_is_refused_early(file):
    file.write_bytes(file.read_bytes() + frames.frame(msgpack.packb([1])) * 50_000)
    with pytest.raises(InputError, match="more than 1,000 of its games"):
        GameIndex(file)


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.integers(-2, 5)
    | st.floats()
    | st.text(max_size=6)
    | st.sampled_from(["a1c3", "end", "end:RRRR:1", "comment", "mark", "variation", "!"])
    | st.binary(max_size=6),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


def spoil(value, data):
    """`value` with one part, at any depth, replaced or left out."""
    if isinstance(value, bytes) and data.draw(st.integers(0, 5)):
        return msgpack.packb(spoil(msgpack.unpackb(value), data))
    if isinstance(value, list | dict) and value and data.draw(st.integers(0, 9)):
        keys = list(value) if isinstance(value, dict) else range(len(value))
        key = data.draw(st.sampled_from(keys))
        if data.draw(st.integers(0, 9)):
            value[key] = spoil(value[key], data)
        else:
            del value[key]
        return value
    return data.draw(values)


@settings(max_examples=150)
@given(st.data())
@pytest.mark.slow
def test_nonsense_under_a_good_checksum_is_only_ever_bad_input(tmp_path, make_record, data):
    rules = Rules(depth=5)
    game = make_record(1, rules, stop_after=4, tags={"date": "x"}, forfeit=Forfeit(0, "slow"))
    notes = [
        Annotation("comment", Place(1, (game.moves[1],)), "a"),
        Annotation("mark", Place(1), "!"),
    ]
    parts = [encode_header(rules, {}), encode_game(game), encode_edit(game.id, Edit(notes, [5]))]
    chosen = data.draw(st.sampled_from([0, 1, 1, 2]))
    fields = msgpack.unpackb(parts[chosen][frames.HEAD_SIZE :])
    parts[chosen] = frames.frame(msgpack.packb(spoil(fields, data)))
    (tmp_path / "a.potion").write_bytes(b"".join(parts))
    with contextlib.suppress(InputError):
        index = GameIndex(tmp_path / "a.potion")
        for row in Selection(player="a", order="margin").rows(index):
            index.app_tags(row)
            write_game(Notebook(index, row).tree.record)


@pytest.mark.parametrize(
    "payload",
    [b"\xdd\xff\xff\xff\xff", b"\x91" * 100_000, b"\xdf\xff\xff\xff\xff", b"\xc6\xff\xff"],
)
def test_a_payload_that_claims_to_be_huge_takes_no_memory(file, games, read, payload):
    file.write_bytes(file.read_bytes() + frames.frame(payload))
    read(file)
    tracemalloc.start()
    try:
        found, damage = read(file)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
    assert (found, len(damage)) == (games, 1)
