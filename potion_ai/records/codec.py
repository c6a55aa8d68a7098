"""Encoding and decoding the payloads of frames: headers, games and edits.

Each payload is a msgpack array whose first item is its kind. Shapes are checked by hand, because
this code runs for every game and the runner imports it.
"""

import contextlib
import functools
import json
import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, get_args
from zlib import crc32

import msgpack

from potion_ai.errors import InputError, quote
from potion_ai.moves import Move
from potion_ai.records.frames import HEAD_SIZE, frame
from potion_ai.records.record import (
    ENDINGS,
    MARKS,
    Annotation,
    AnnotationKind,
    Forfeit,
    GameRecord,
    Place,
    Thought,
)
from potion_ai.rules.cards import Card
from potion_ai.rules.house_rules import Rules
from potion_ai.rules.stored_rules import (
    NEWEST_FORMAT,
    format_version,
    restored_rules,
    stored_cards,
    stored_rules,
)

if TYPE_CHECKING:
    from potion_ai.position import Position

HEADER, GAME, EDIT = range(3)
MAX_DETAIL = 20_000
MAX_COUNT = 2**31 - 1  # of a deal or a slot
MAX_SECONDS = 10**9

_MICROSECONDS = 1_000_000
_SCHEDULE = ("deal", "slot")


class UnreadableFileError(InputError):
    """A whole file cannot be read, for example because its format is newer."""


class GameFields(NamedTuple):
    """The items of a game's array. `body` stays packed, because the index does not need it."""

    kind: int
    rules_key: int
    id: int
    deal: int
    slot: int
    players: Sequence[str]
    scores: Sequence[int]
    winners: int
    ending: int
    forfeit_seat: int
    move_count: int
    seat_times: Sequence[int]
    body: bytes
    marks: Sequence[int] = ()  # by seat: which of the header's entrants played


class Edit(NamedTuple):
    """One step in the log of a game's annotations."""

    added: Sequence[Annotation] = ()
    removed: Sequence[int] = ()


unpack = functools.partial(msgpack.unpackb, use_list=False)


@contextlib.contextmanager
def decode_errors(what: str) -> Iterator[None]:
    """Turn any exception from decoding a malformed payload into an `InputError`."""
    try:
        yield
    except UnreadableFileError:
        raise
    except InputError as error:
        raise InputError(f"{what} is malformed: {error}") from None
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        raise InputError(f"{what} is malformed") from None


def id_number(game_id: str) -> int:
    if not re.fullmatch(r"[0-9a-fA-F]{16}", game_id):
        raise InputError(f"a game's id is 16 hexadecimal digits, not {quote(game_id)}")
    return int(game_id, 16)


@functools.lru_cache(maxsize=64)
def rules_key(rules: Rules) -> int:
    """The number by which a game names the header that holds its rules."""
    return crc32(_pack(_rule_fields(rules)))


def encode_header(rules: Rules, about: Mapping[str, Any], least_format: int = 1) -> bytes:
    version, key = max(format_version(rules), least_format), rules_key(rules)
    return frame(_pack([HEADER, version, key, *_rule_fields(rules), _json_only(about)]))


@functools.lru_cache(maxsize=64)
def decode_header(payload: bytes) -> tuple[int, Rules]:
    """Return a header's rules key and its rules."""
    with decode_errors("a header"):
        _, version, *rest = unpack(payload)
        if _expect(version, int) > NEWEST_FORMAT:
            raise UnreadableFileError(
                f"written in record format {version}, and this version of Potion AI reads "
                f"formats up to {NEWEST_FORMAT}: please upgrade"
            )
        key, settings, cards = rest[:3]
        deck = [Card(*card[:4]) for card in cards]
        return _expect(key, int), restored_rules(_expect(settings, dict), deck)


def decode_about(payload: bytes) -> dict[str, Any]:
    """The `about` table of a header, which describes its games. Empty if it cannot be read."""
    with contextlib.suppress(InputError), decode_errors("a header"):
        return dict(unpack(payload)[5])
    return {}


def decode_frame(encoded: bytes, rules: Rules) -> GameRecord:
    """The inverse of `encode_game`."""
    return decode_game(encoded[HEAD_SIZE:], rules)


def encode_game(record: GameRecord, marks: Sequence[int] = ()) -> bytes:
    """The frame of a game, without its annotations."""
    _check_consistent(record)
    tags = dict(record.tags)
    deal, slot = (int(tags.pop(key)) if _is_count(tags.get(key)) else -1 for key in _SCHEDULE)
    extras = encode_extras(_json_only(tags) if tags else {}, record.forfeit, record.said)
    words = list(map(str, record.moves))
    times = [round(seconds * _MICROSECONDS) for seconds in record.times]
    seat, seat_times = record.start.mover, [0] * len(record.players)
    for word, time in zip(words, times, strict=True):
        seat_times[seat] += time
        if word.startswith("end"):
            seat = (seat + 1) % len(seat_times)
    fields = GameFields(
        GAME,
        rules_key(record.rules),
        id_number(record.id),
        deal,
        slot,
        record.players,
        record.scores,
        sum(1 << winner for winner in record.winners),
        ENDINGS.index(record.ending),
        record.forfeit.seat if record.forfeit else -1,
        len(words),
        seat_times,
        encode_body(str(record.start), " ".join(words), times, extras),
        marks,
    )
    return encode_fields(fields)


def encode_extras(
    tags: Mapping[str, Any], forfeit: Forfeit | None, thoughts: Mapping[int, Thought] | None
) -> dict[str, Any]:
    """The parts of a game's body that most games lack. `thoughts` are by move."""
    extras: dict[str, Any] = {"tags": tags} if tags else {}
    if forfeit:
        extras |= {"reason": forfeit.reason, "detail": forfeit.detail[-MAX_DETAIL:]}
    if thoughts:
        extras["thoughts"] = [
            [move, value, " ".join(map(str, line)), text]
            for move, (value, line, text) in sorted(thoughts.items())
        ]
    return extras


def encode_body(start: str, moves: str, times: list[int], extras: dict[str, Any]) -> bytes:
    return _pack([start, moves, times, extras])


def encode_fields(fields: GameFields) -> bytes:
    """The frame for these fields. Unlike `encode_game`, this checks nothing."""
    return frame(_pack(fields if fields.marks else fields[:-1]))


def decode_game(
    payload: bytes, rules: Rules, annotations: tuple[Annotation, ...] = ()
) -> GameRecord:
    with decode_errors("the game"):
        game = GameFields(*unpack(payload)[: len(GameFields._fields)])
        start, moves, times, extras = unpack(game.body)[:4]
        _expect(extras, dict)
        tags = {key: n for key, n in (("deal", game.deal), ("slot", game.slot)) if n >= 0}
        reasons = (_expect(extras.get(key, ""), str) for key in ("reason", "detail"))
        record = GameRecord(
            f"{game.id:016x}",
            list(game.players),
            _position(start, rules),
            list(map(Move.parse, _expect(moves, str).split())),
            [time / _MICROSECONDS for time in times],
            list(game.scores),
            [seat for seat in range(rules.players) if game.winners >> seat & 1],
            ENDINGS[game.ending],
            Forfeit(game.forfeit_seat, *reasons) if game.forfeit_seat >= 0 else None,
            tags | decode_tags(payload) if "tags" in extras else tags,
            annotations,
            {item[0]: _thought(*item[1:4]) for item in extras.get("thoughts", ())},
        )
        _check_consistent(record)
        return record


def decode_tags(payload: bytes) -> dict[str, Any]:
    """A game's tags besides its deal and slot. Unlike `decode_game`, this needs no engine."""
    with decode_errors("the game"):
        extras = unpack(unpack(payload)[GameFields._fields.index("body")])[3]
        return _json_only(_expect(extras, dict).get("tags", {}))


def encode_edit(game_id: str, edit: Edit) -> bytes:
    added = [
        [item.id, item.kind, item.place.played, " ".join(map(str, item.line)), item.text, item.rank]
        for item in edit.added
    ]
    return frame(_pack([EDIT, id_number(game_id), added, list(edit.removed)]))


def decode_edit(payload: bytes) -> tuple[int, Edit]:
    """Return the id of the game that an edit belongs to, and the edit."""
    with decode_errors("a note"):
        _, game, added, removed = unpack(payload)[:4]
        known = (item for item in added if item[1] in get_args(AnnotationKind))
        return id_number(f"{game:016x}"), Edit(
            [_annotation(*item[:6]) for item in known], [_expect(id, int) for id in removed]
        )


@functools.lru_cache(maxsize=16)
def _position(text: str, rules: Rules) -> "Position":
    """Cached, because the games of a deal follow each other and share their start."""
    from potion_ai.position import Position  # loads Numba, which the index does not need

    return Position.parse(text, rules)


def _thought(value: float | None, line: str, text: str) -> Thought:
    if value is not None and not 0 <= value <= 1:
        raise ValueError
    return Thought(value, tuple(map(Move.parse, _expect(line, str).split())), _expect(text, str))


def _annotation(
    id: int, kind: AnnotationKind, played: int, line: str, text: str, rank: int
) -> Annotation:
    if not _is_count(played) or abs(rank) > MAX_COUNT or (kind == "mark" and text not in MARKS):
        raise ValueError
    place = Place(played, tuple(map(Move.parse, _expect(line, str).split())))
    return Annotation(kind, place, _expect(text, str), _expect(rank, int), _expect(id, int))


def _check_consistent(record: GameRecord) -> None:
    """Refuse a record whose parts do not fit together."""
    seats = record.rules.players
    if len(record.players) != seats or not _all_are(record.players, str):
        raise InputError(f"a game of {seats} seats needs {seats} names")
    if len(record.scores) != seats or not _all_are(record.scores, int):
        raise InputError(f"a game of {seats} seats needs {seats} scores")
    if len(record.times) != len(record.moves):
        raise InputError(f"{len(record.moves)} moves cannot have {len(record.times)} times")
    if not (min(record.times, default=0) >= 0 and sum(record.times) <= MAX_SECONDS):
        raise InputError(f"thinking times must be from 0 to {MAX_SECONDS:,} seconds in all")
    if bool(record.winners) == (record.ending == "unfinished"):
        raise InputError("a game has winners unless it is unfinished")
    if any(winner not in range(seats) for winner in record.winners):
        raise InputError(f"winners are seats from 0 to {seats - 1}")
    if (record.ending in ("forfeit", "resigned")) != (record.forfeit is not None):
        raise InputError("a forfeit or a resignation, and nothing else, names the seat that lost")
    if record.forfeit and record.forfeit.seat not in range(seats):
        raise InputError(f"seats count from 0 to {seats - 1}, not {quote(record.forfeit.seat)}")


def _rule_fields(rules: Rules) -> list[object]:
    return [stored_rules(rules), stored_cards(rules.deck)]


class _Packer(threading.local):
    """One msgpack packer for each thread, since making one takes longer than packing a game."""

    def __init__(self) -> None:
        # `default` turns an integer of more than 64 bits, such as a long seed, into a string.
        self.pack = msgpack.Packer(default=str, unicode_errors="replace").pack


_packer = _Packer()


def _pack(value: object) -> bytes:
    return _packer.pack(value)


def _json_only(table: Mapping[str, Any]) -> dict[str, Any]:
    """Convert a table to JSON's types, so that any language and the text form can hold it."""
    converted: dict[str, Any] = json.loads(json.dumps(dict(table), default=str))
    return converted


def _expect(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value


def _all_are(values: Iterable[object], kind: type) -> bool:
    return all(isinstance(value, kind) for value in values)


def _is_count(value: object) -> bool:
    return (
        isinstance(value, Integral) and not isinstance(value, bool) and 0 <= int(value) <= MAX_COUNT
    )
