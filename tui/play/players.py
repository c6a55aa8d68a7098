"""The players of a game, and getting moves from the bots among them."""

import difflib
import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bots.external.hosting import Hosts
from bots.specs.kinds import FILE_OPTIONS, LEVELS
from bots.specs.parsing import MAX_NAME, parse_spec
from bots.specs.sources import BuiltIn
from potion_ai import Move, Position
from potion_ai.errors import InputError, quote, unknown
from potion_ai.records.app_tags import FRIEND, PERSON
from potion_ai.rules.house_rules import RANGES
from tui.common.background import off_thread, think
from tui.common.settings import Settings

MOVE_TIMEOUT = 30.0


class Player(NamedTuple):
    name: str
    spec: str  # a bot's spec, PERSON or FRIEND

    @property
    def is_person(self) -> bool:
        return self.spec == PERSON


def default_seats(settings: Settings) -> list[str]:
    """The seats of the last new game. The first game is a person against the weakest level."""
    fewest, most = RANGES["players"]
    return settings.seats if fewest <= len(settings.seats) <= most else [PERSON, LEVELS[0].name]


def kind_of(seat: str) -> str:
    """The word after a seat's `NAME=`, to compare with PERSON and FRIEND."""
    return seat.rpartition("=")[2].strip().lower()


def table_for(named: Sequence[str], size: int | None, own_seat: int | None) -> list[str]:
    """List the seats in order. Add a person if none is named, and repeat bots to fill the table."""
    seats = list(named)
    bots = [seat for seat in seats if kind_of(seat) != PERSON]
    if bots == seats:
        seats.insert(0, PERSON)
    seats += itertools.islice(itertools.cycle(bots or [PERSON]), max(0, (size or 2) - len(seats)))
    if len(seats) > (most := size or RANGES["players"][1]):
        raise InputError(f"{len(seats)} players do not fit a table of {most}")
    if own_seat is not None:
        if own_seat > len(seats):
            raise InputError(f"there is no seat {own_seat} at a table of {len(seats)}")
        person = next(seat for seat in seats if seat not in bots)
        seats.remove(person)
        seats.insert(own_seat - 1, person)
    return seats


def seat_players(seats: Sequence[str], own_name: str) -> list[Player]:
    """Parse seats: each is `person`, `friend`, a level or a spec, with an optional `NAME=`."""
    players: list[Player] = []
    # A friend sees the same names, so nobody can be called "You".
    is_unnamed = own_name == Settings.name and FRIEND in map(kind_of, seats)
    for number, text in enumerate(seats, 1):
        is_other = kind_of(text) == FRIEND or any(player.is_person for player in players)
        name, spec = _read_seat(text, f"Player {number}" if is_other or is_unnamed else own_name)
        taken = {player.name for player in players}
        numbered = (name, *(f"{name} {count}" for count in range(2, len(seats) + 2)))
        players.append(Player(next(free for free in numbered if free not in taken), spec))
    return players


def _read_seat(text: str, person: str) -> Player:
    name, _, word = (part.strip() for part in text.rpartition("="))
    known = {level.name.lower(): Player(level.name, level.spec) for level in LEVELS}
    known |= {kind: Player(person, kind) for kind in (PERSON, FRIEND)}
    if word.lower() not in known or (":" in name and word.lower() not in (PERSON, FRIEND)):
        try:
            bot = parse_spec(text)
        except InputError:
            if difflib.get_close_matches(text[:MAX_NAME].lower(), known, cutoff=0.8):
                raise InputError(unknown("level", text, known)) from None
            raise
        return Player(bot.name, bot.text)
    default_name, spec = known[word.lower()]
    if len(name or default_name) > MAX_NAME:
        raise InputError(
            f"the name {quote(name or default_name)} is longer than {MAX_NAME} characters"
        )
    return Player((name or default_name).encode(errors="replace").decode(), spec)


def names_files(seat: str) -> bool:
    """Whether a seat's meaning may depend on the folder, as with a user's bot or a model's file."""
    if kind_of(seat) in (PERSON, FRIEND):
        return False
    try:
        source = parse_spec(seat).source
    except InputError:
        return True
    return not isinstance(source, BuiltIn) or not source.options.keys().isdisjoint(FILE_OPTIONS)


def is_built_in(spec: str, folder: Path) -> bool:
    """Whether a spec names a built-in bot. False if the spec cannot be parsed."""
    try:
        return isinstance(parse_spec(spec, folder).source, BuiltIn)
    except InputError:
        return False


class Opponent:
    """A bot in its seat. Cancelling `choose` stops the search, or ends the bot's process."""

    def __init__(self, spec: str, folder: Path, seconds: float = MOVE_TIMEOUT) -> None:
        self._spec, self._folder, self._seconds = spec, folder, seconds
        self._hosts: Hosts | None = None

    async def choose(self, position: Position, seed: int) -> Move:
        if self._hosts is None:
            source = parse_spec(self._spec, self._folder).source
            if isinstance(source, BuiltIn):
                # Built anew for each move, so that it answers the same after an undo or a restart.
                return await think(lambda: source.build(seed), lambda bot: bot.choose(position))
            self._hosts = Hosts([source], self._seconds)
        host = self._hosts.seat([0])[0]

        def ask() -> Move:
            if host.pid is None:
                host.new_game(seed)
            return host.choose(position)

        try:
            return await off_thread(ask)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._hosts:
            self._hosts.close()
            self._hosts = None
