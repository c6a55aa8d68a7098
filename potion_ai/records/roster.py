"""The players of a set of games: every version of every bot, each under a name of its own."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from potion_ai.records.entrants import Entrant
from potion_ai.records.public import public_name


class Appearance(NamedTuple):
    """An entrant, and where it played."""

    entrant: Entrant
    run: str  # a results folder, or else the record file
    is_in_plan: bool


class Player(NamedTuple):
    """A person, or one version of a bot."""

    name: str  # "bot" for the latest version; otherwise "bot (run)" or "bot (version 2)"
    bot: str
    version: str
    since: str  # the run in which it first played
    number: int  # among the versions of its bot, from 1
    is_latest: bool
    stored_names: tuple[str, ...]  # in its games


class _Version:
    """The appearances of one player, keyed by their index in the list of all."""

    def __init__(self, index: int, entrant: Entrant) -> None:
        self.index = index
        self.known = entrant  # with all that its appearances show of its data
        self.appearances: dict[int, Appearance] = {}
        self.latest = "", -1  # the last date and the last place among its appearances
        self._name_by_run: dict[str, str] = {}

    def accepts(self, new: Appearance) -> bool:
        """Two bots of one run stay apart, even if they play alike."""
        entrant = new.entrant
        is_alike = not entrant.code or entrant.is_same_version_as(self.known)
        return is_alike and self._name_by_run.get(new.run, entrant.name) == entrant.name

    def add(self, place: int, new: Appearance) -> None:
        self.appearances[place] = new
        self.latest = max(self.latest[0], new.entrant.last_played), max(self.latest[1], place)
        self._name_by_run[new.run] = new.entrant.name

    def first_played(self, runs: Collection[str]) -> tuple[str, int]:
        """The date and the place of its first appearance. Runs without a date come first."""
        return min((self.appearances[at].entrant.first_played, at) for at in self._places(runs))

    def last_played(self, runs: Collection[str]) -> tuple[str, int]:
        return self.latest[0], max(self._places(runs))

    def played_in(self, runs: Collection[str]) -> bool:
        return any(each.run in runs for each in self.appearances.values())

    def _places(self, runs: Collection[str]) -> list[int]:
        in_runs = [place for place, each in self.appearances.items() if each.run in runs]
        return in_runs or list(self.appearances)


class Roster:
    """Groups appearances into players. `numbers` has each appearance's player, from 0."""

    def __init__(self, appearances: Sequence[Appearance]) -> None:
        self._bots = _bot_names(appearances)
        self._versions: list[_Version] = []
        self.numbers = [-1] * len(appearances)
        by_name: defaultdict[str, list[_Version]] = defaultdict(list)
        by_spec: defaultdict[str, list[_Version]] = defaultdict(list)
        # An entrant of unknown version comes last, and counts as the latest bot of its name.
        for place, new in sorted(enumerate(appearances), key=lambda at: not at[1].entrant.code):
            entrant, same_name = new.entrant, by_name[self._bots[place]]
            # Unnamed bots are matched by their specs, ignoring folders.
            same_spec = [] if entrant.is_named else by_spec[public_name(entrant.spec)]
            candidates = same_name if entrant.is_named else same_spec
            alike = [version for version in candidates if version.accepts(new)]
            if alike:
                version = max(alike, key=lambda version: version.latest)
                version.known = version.known.with_data_of(entrant)
            else:
                version = _Version(len(self._versions), entrant)
                self._versions.append(version)
                same_name.append(version)
                same_spec.append(version)
            version.add(place, new)
            self.numbers[place] = version.index

    def players(self, runs: Collection[str]) -> list[Player]:
        """The players by number. `runs` leaves out the runs that hold only copied games."""
        by_bot: defaultdict[str, list[_Version]] = defaultdict(list)
        for version in sorted(self._versions, key=lambda version: version.first_played(runs)):
            by_bot[self._bots[version.last_played(runs)[1]]].append(version)
        players = dict(each for bot, own in by_bot.items() for each in _name(bot, own, runs))
        return [players[number] for number in range(len(players))]


def _name(
    bot: str, versions: Sequence[_Version], runs: Collection[str]
) -> Iterator[tuple[int, Player]]:
    """Yield (index, player) for each version of one bot, given the oldest first."""
    latest = max(versions, key=lambda version: (version.played_in(runs), version.last_played(runs)))
    firsts = [version.appearances[version.first_played(runs)[1]] for version in versions]
    versions_in = Counter(first.run for first in firsts)
    # Files that belong to no run may give one name to bots that have nothing in common.
    are_namesakes = len(versions_in) > 1 and not all(first.is_in_plan for first in firsts)
    for number, (version, (entrant, run, _)) in enumerate(zip(versions, firsts, strict=True), 1):
        label = [run] if len(runs) > 1 else []
        if versions_in[run] > 1 or not label:
            label.append(f"version {number}")
        name = bot if version is latest and not are_namesakes else f"{bot} ({', '.join(label)})"
        is_latest = version is latest or are_namesakes
        stored = tuple(dict.fromkeys(each.entrant.name for each in version.appearances.values()))
        yield version.index, Player(name, bot, entrant.version, run, number, is_latest, stored)


def _bot_names(appearances: Sequence[Appearance]) -> list[str]:
    """Each appearance's bot. With several runs, an unnamed bot is its spec without folders.

    Its folder stays in its name only where that tells two bots of one run apart.
    """
    if len({each.run for each in appearances}) < 2:
        return [each.entrant.name for each in appearances]
    short = [bot.name if bot.is_named else bot.short_spec for bot, _, _ in appearances]
    names: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for (entrant, run, _), name in zip(appearances, short, strict=True):
        names[run, name].add(entrant.name)
    return [
        name if len(names[run, name]) == 1 else entrant.name
        for (entrant, run, _), name in zip(appearances, short, strict=True)
    ]
