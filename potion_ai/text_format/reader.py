"""Reading a game's text form. Every move is played, so the result is always a legal game."""

import contextlib
import dataclasses
import json
import re
from collections import defaultdict
from typing import Any

from potion_ai.errors import NotationError, errors_at, quote, unknown
from potion_ai.notation.positions import count_seats
from potion_ai.position import Position
from potion_ai.records.codec import id_number
from potion_ai.records.record import ENDINGS, Ending, Forfeit, GameRecord, winners_at
from potion_ai.rules.cards import Card, colour_counts
from potion_ai.rules.house_rules import Rules
from potion_ai.rules.stored_rules import NEWEST_FORMAT
from potion_ai.support.progress import each_with_progress
from potion_ai.support.seeds import derive_seed
from potion_ai.support.typed_input import normalize_input
from potion_ai.text_format.move_reader import MoveReader
from potion_ai.text_format.pasted import FIELD, TITLE, NumberedLine, find_games
from potion_ai.text_format.writer import unescape

MAX_TEXT_BYTES = 4 << 20
MAX_LINES = 200_000
MAX_GAMES = 1000
MAX_TAGS = 10_000  # characters

_REPEATED = ("player", "rule", "card", "detail")
_AS_WRITTEN = ("player", "card", "reason", "detail", "tags")
_KEYS = ("id", "start", "ending", "loser", "reason", "scores", "tags", *_REPEATED)
_CARD = re.compile(r"\s*([rbgypRBGYP]+)\s+(\d{1,9})\s+(\d{1,9})(?: (.*))?", re.DOTALL)

Header = dict[str, list[NumberedLine]]  # the values of the `key: value` lines, by key


def parse_games(text: str) -> list[GameRecord]:
    """Parse games that `write_game` or a person wrote. Errors name the line."""
    if text.count("\n") > MAX_LINES:
        raise NotationError(f"a game's text has at most {MAX_LINES:,} lines")
    if len(games := find_games(text, _KEYS)) > MAX_GAMES:
        raise NotationError(f"a text holds at most {MAX_GAMES:,} games, not {len(games):,}")
    return list(map(_read_game, each_with_progress("Reading the games", games)))


def parse_game(text: str) -> GameRecord:
    first, *others = parse_games(text)
    if others:
        raise NotationError(f"the text holds {len(others) + 1} games, not one")
    return first


def _read_game(lines: list[NumberedLine]) -> GameRecord:
    _check_title(lines[0][1])
    header: Header = defaultdict(list)
    moves = None
    for number, line in lines[1:]:
        field = FIELD.fullmatch(line)
        if not field:
            moves = moves or MoveReader(_start(header))
        with errors_at(f"line {number}"):
            if field:
                _add_field(header, field[1].lower(), (number, field[2]), is_late=moves is not None)
            elif moves:
                moves.read(line)
    return _record(header, moves or MoveReader(_start(header)))


def content_id(record: GameRecord) -> str:
    """An id computed from the game's content, so that importing it twice gives one game."""
    return f"{derive_seed(*record.players, str(record.start), *map(str, record.moves)):016x}"


def _check_title(line: str) -> None:
    title = TITLE.fullmatch(line)
    assert title
    if int(title[1]) > NEWEST_FORMAT:
        raise NotationError(
            f"written in text format {title[1]}, and this version of Potion AI reads formats "
            f"up to {NEWEST_FORMAT}: please upgrade"
        )


def _add_field(header: Header, key: str, line: NumberedLine, *, is_late: bool) -> None:
    if key not in _KEYS:
        raise NotationError(unknown("key", key, _KEYS))
    if is_late:
        raise NotationError(f'"{key}:" belongs before the moves and comments')
    if header[key] and key not in _REPEATED:
        raise NotationError(f'"{key}:" is given twice')
    header[key].append(line if key in _AS_WRITTEN else (line[0], normalize_input(line[1])))


def _start(header: Header) -> Position:
    if not header["start"]:
        raise NotationError('the line "start:" is missing before the moves')
    settings: dict[str, object] = {}
    for number, rule in header["rule"]:
        key, is_pair, value = rule.partition("=")
        # A game that someone sends must not make us open files.
        if not is_pair or key.strip().lower() == "deck":
            raise NotationError(f'line {number}: a rule reads KEY=VALUE; a deck is "card:" lines')
        settings[key] = value
    if header["card"]:
        settings["deck"] = [_card(*line) for line in header["card"]]
    number, start = header["start"][0]
    with errors_at(f"line {number}"):
        players = count_seats(start)
    rules = Rules.from_settings({"players": players} | settings)
    with errors_at(f"line {number}"):
        return Position.parse(start, rules)


def _card(number: int, text: str) -> Card:
    with errors_at(f"line {number}"):
        if not (card := _CARD.fullmatch(text)):
            raise NotationError(f"a card reads like RRRGG 5 0 Name, not {quote(text)}")
        needs = colour_counts(card[1].upper())
        return Card(needs, int(card[2]), int(card[3]), unescape((card[4] or "").strip()))


def _record(header: Header, moves: MoveReader) -> GameRecord:
    annotations, last = moves.finish()
    players = [unescape(name.strip()) for _, name in header["player"]]
    if len(players) != last.rules.players:
        seats = last.rules.players
        raise NotationError(f'{seats} seats need {seats} "player:" lines, not {len(players)}')
    scores = [str(score) for score in last.scores()]
    for number, given in header["scores"]:
        if given.split() != scores:
            advice = "" if last.is_over else "; are the last moves missing?"
            raise NotationError(
                f"line {number}: the moves lead to the scores {' '.join(scores)}{advice}"
            )
    ending = _ending(header, last)
    forfeit = _forfeit(header, ending, len(players))
    record = GameRecord(
        "",
        players,
        moves.start,
        moves.moves,
        moves.times,
        last.scores(),
        winners_at(last, players, forfeit),
        ending,
        forfeit,
        _tags(*header["tags"][0]) if header["tags"] else {},
        annotations,
    )
    for number, given in header["id"]:
        with errors_at(f"line {number}"):
            return dataclasses.replace(record, id=f"{id_number(given.strip()):016x}")
    return dataclasses.replace(record, id=content_id(record))


def _ending(header: Header, last: Position) -> Ending:
    reached: Ending = "finished" if last.is_over else "unfinished"
    for number, given in header["ending"]:
        word = given.strip().lower()
        if word not in ENDINGS:
            raise NotationError(f"line {number}: {unknown('ending', word, ENDINGS)}")
        if word not in (reached, "forfeit", "resigned"):
            raise NotationError(f"line {number}: the moves leave the game {reached}, not {word}")
        return word
    return reached


def _forfeit(header: Header, ending: Ending, seats: int) -> Forfeit | None:
    losers = [loser.strip() for _, loser in header["loser"]]
    if ending in ("finished", "unfinished"):
        if losers or header["reason"] or header["detail"]:
            raise NotationError("only a forfeit or a resignation has a loser, a reason or a detail")
        return None
    if not losers or losers[0] not in map(str, range(1, seats + 1)):
        raise NotationError(f'the ending "{ending}" needs a "loser:", a seat from 1 to {seats}')
    reason = unescape(header["reason"][0][1].strip()) if header["reason"] else ending
    return Forfeit(int(losers[0]) - 1, reason, "\n".join(unescape(d) for _, d in header["detail"]))


def _tags(number: int, text: str) -> dict[str, Any]:
    is_small = len(text) <= MAX_TAGS and text.count("[") + text.count("{") <= 100
    for spelling in (text, normalize_input(text)) if is_small else ():
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(tags := json.loads(spelling), dict):
                return tags
    raise NotationError(
        f"line {number}: tags are a JSON object of at most {MAX_TAGS:,} characters and 100 lists"
    )
