"""Reading a game's text form. Every move is played, so what comes out is a legal game."""

import contextlib
import dataclasses
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from potion_ai.errors import InputError, NotationError, quote, unknown
from potion_ai.notation.positions import count_seats
from potion_ai.position import Position
from potion_ai.records.codec import id_number
from potion_ai.records.record import ENDINGS, Ending, Forfeit, GameRecord, winners_at
from potion_ai.rules.cards import Card, colour_counts
from potion_ai.rules.house_rules import Rules
from potion_ai.rules.stored_rules import NEWEST_FORMAT
from potion_ai.support.seeds import derive_seed
from potion_ai.support.typed_input import normalize_input
from potion_ai.text_format.escapes import unescape
from potion_ai.text_format.move_reader import MoveReader
from potion_ai.text_format.pasted import FACT, TITLE, Line, find_games

MAX_TEXT_BYTES = 4 << 20
MAX_LINES = 200_000
MAX_GAMES = 1000
MAX_TAGS = 10_000  # characters

_REPEATED = ("player", "rule", "card", "detail")
_AS_WRITTEN = ("player", "card", "reason", "detail", "tags")
_KEYS = ("id", "start", "ending", "loser", "reason", "scores", "tags", *_REPEATED)
_CARD = re.compile(r"\s*([rbgypRBGYP]+)\s+(\d{1,9})\s+(\d{1,9})(?: (.*))?", re.DOTALL)

Facts = dict[str, list[Line]]


def parse_games(text: str) -> list[GameRecord]:
    """The games that `write_game` wrote, or a person after its manner. Errors name the line."""
    if text.count("\n") > MAX_LINES:
        raise NotationError(f"a game's text has at most {MAX_LINES:,} lines")
    if len(games := find_games(text, _KEYS)) > MAX_GAMES:
        raise NotationError(f"a text holds at most {MAX_GAMES:,} games, not {len(games):,}")
    return list(map(_read_lines, games))


def parse_game(text: str) -> GameRecord:
    first, *others = parse_games(text)
    if others:
        raise NotationError(f"the text holds {len(others) + 1} games, not one")
    return first


def _read_lines(lines: list[Line]) -> GameRecord:
    _check_title(lines[0][1])
    facts: Facts = defaultdict(list)
    moves = None
    for number, line in lines[1:]:
        fact = FACT.fullmatch(line)
        if not fact:
            moves = moves or MoveReader(_start(facts))
        with _on_line(number):
            if fact:
                _add_fact(facts, fact[1].lower(), (number, fact[2]), is_late=moves is not None)
            elif moves:
                moves.read(line)
    return _record(facts, moves or MoveReader(_start(facts)))


def content_id(record: GameRecord) -> str:
    """An id that follows from the game alone, so that importing it twice gives one game."""
    return f"{derive_seed(*record.players, str(record.start), *map(str, record.moves)):016x}"


@contextlib.contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"line {number}: {error}") from None


def _check_title(line: str) -> None:
    title = TITLE.fullmatch(line)
    assert title
    if int(title[1]) > NEWEST_FORMAT:
        raise NotationError(
            f"written in text format {title[1]}, and this version of Potion AI reads formats "
            f"up to {NEWEST_FORMAT}: please upgrade"
        )


def _add_fact(facts: Facts, key: str, line: Line, *, is_late: bool) -> None:
    if key not in _KEYS:
        raise NotationError(unknown("key", key, _KEYS))
    if is_late:
        raise NotationError(f'"{key}:" belongs before the moves and comments')
    if facts[key] and key not in _REPEATED:
        raise NotationError(f'"{key}:" is given twice')
    facts[key].append(line if key in _AS_WRITTEN else (line[0], normalize_input(line[1])))


def _start(facts: Facts) -> Position:
    if not facts["start"]:
        raise NotationError('the line "start:" is missing before the moves')
    settings: dict[str, object] = {}
    for number, rule in facts["rule"]:
        key, is_pair, value = rule.partition("=")
        # A game that someone sends must not make us open files.
        if not is_pair or key.strip().lower() == "deck":
            raise NotationError(f'line {number}: a rule reads KEY=VALUE; a deck is "card:" lines')
        settings[key] = value
    if facts["card"]:
        settings["deck"] = [_card(*line) for line in facts["card"]]
    number, start = facts["start"][0]
    with _on_line(number):
        players = count_seats(start)
    rules = Rules.from_settings({"players": players} | settings)
    with _on_line(number):
        return Position.parse(start, rules)


def _card(number: int, text: str) -> Card:
    with _on_line(number):
        if not (card := _CARD.fullmatch(text)):
            raise NotationError(f"a card reads like RRRGG 5 0 Name, not {quote(text)}")
        needs = colour_counts(card[1].upper())
        return Card(needs, int(card[2]), int(card[3]), unescape((card[4] or "").strip()))


def _record(facts: Facts, moves: MoveReader) -> GameRecord:
    annotations, last = moves.finish()
    players = [unescape(name.strip()) for _, name in facts["player"]]
    if len(players) != last.rules.players:
        seats = last.rules.players
        raise NotationError(f'{seats} seats need {seats} "player:" lines, not {len(players)}')
    scores = [str(score) for score in last.scores()]
    for number, given in facts["scores"]:
        if given.split() != scores:
            advice = "" if last.is_over else "; are the last moves missing?"
            raise NotationError(
                f"line {number}: the moves lead to the scores {' '.join(scores)}{advice}"
            )
    ending = _ending(facts, last)
    forfeit = _forfeit(facts, ending, len(players))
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
        _tags(*facts["tags"][0]) if facts["tags"] else {},
        annotations,
    )
    for number, given in facts["id"]:
        with _on_line(number):
            return dataclasses.replace(record, id=f"{id_number(given.strip()):016x}")
    return dataclasses.replace(record, id=content_id(record))


def _ending(facts: Facts, last: Position) -> Ending:
    reached: Ending = "finished" if last.is_over else "unfinished"
    for number, given in facts["ending"]:
        word = given.strip().lower()
        if word not in ENDINGS:
            raise NotationError(f"line {number}: {unknown('ending', word, ENDINGS)}")
        if word not in (reached, "forfeit", "resigned"):
            raise NotationError(f"line {number}: the moves leave the game {reached}, not {word}")
        return word
    return reached


def _forfeit(facts: Facts, ending: Ending, seats: int) -> Forfeit | None:
    losers = [loser.strip() for _, loser in facts["loser"]]
    if ending in ("finished", "unfinished"):
        if losers or facts["reason"] or facts["detail"]:
            raise NotationError("only a forfeit or a resignation has a loser, a reason or a detail")
        return None
    if not losers or losers[0] not in map(str, range(1, seats + 1)):
        raise NotationError(f'the ending "{ending}" needs a "loser:", a seat from 1 to {seats}')
    reason = unescape(facts["reason"][0][1].strip()) if facts["reason"] else ending
    return Forfeit(int(losers[0]) - 1, reason, "\n".join(unescape(d) for _, d in facts["detail"]))


def _tags(number: int, text: str) -> dict[str, Any]:
    is_small = len(text) <= MAX_TAGS and text.count("[") + text.count("{") <= 100
    for spelling in (text, normalize_input(text)) * is_small:
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(tags := json.loads(spelling), dict):
                return tags
    raise NotationError(
        f"line {number}: tags are a JSON object of at most {MAX_TAGS:,} characters and 100 lists"
    )
