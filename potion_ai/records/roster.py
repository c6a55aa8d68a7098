"""The players of a set of games: every version of every bot, each under a name of its own."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from potion_ai.records.entrants import Entrant, merge_data
from potion_ai.records.names import public_name


class Appearance(NamedTuple):
    """An entrant, and where it played."""

    entrant: Entrant
    run: str  # a results folder, or else the record file
    is_in_plan: bool


class Player(NamedTuple):
    """A person, or one version of a bot."""

    name: str  # the bot's name for its latest version; for another, with its first run in brackets
    bot: str
    version: str
    since: str  # the run in which it first played
    number: int  # among the versions of its bot, from 1
    is_latest: bool
    stored_names: tuple[str, ...]  # in its games


class Roster:
    """Groups appearances into players. `numbers` has each appearance's player, from 0."""

    def __init__(self, appearances: Sequence[Appearance]) -> None:
        self._appearances = appearances
        self._bots = _bot_names(appearances)
        self._members: list[list[int]] = []  # by player: its places in `appearances`
        self._known: list[Entrant] = []  # by player: all that its appearances tell of it
        self.numbers = [-1] * len(appearances)
        families: defaultdict[str, list[int]] = defaultdict(list)
        # An entrant of unknown version comes last, and counts as the latest bot of its name.
        for place in sorted(range(len(appearances)), key=lambda at: not self._entrant(at).code):
            entrant = self._entrant(place)
            family = families[self._bots[place] if entrant.is_named else public_name(entrant.name)]
            alike = [player for player in family if self._belongs(place, player)]
            if not alike:
                family.append(len(self._known))
                self._known.append(entrant)
                self._members.append([])
            latest = max(alike or family[-1:], key=lambda n: self._last_played(self._members[n]))
            self._add(place, latest)

    def players(self, runs_with_games: Collection[str]) -> list[Player]:
        """The players by number. A run without games of its own, such as a copy, orders none."""
        members = [
            [at for at in own if self._appearances[at].run in runs_with_games] or own
            for own in self._members
        ]
        has_games = [self._appearances[own[0]].run in runs_with_games for own in members]
        last = [
            (has_games[n], self._last_played(self._members[n])[0], own[-1])
            for n, own in enumerate(members)
        ]
        first = [min((self._entrant(at).first_played, at) for at in own) for own in members]
        versions: defaultdict[str, list[int]] = defaultdict(list)
        for player in sorted(range(len(members)), key=first.__getitem__):
            versions[self._bots[self._last_played(members[player])[1]]].append(player)
        players: dict[int, Player] = {}
        for bot, own in versions.items():
            firsts = [self._appearances[first[player][1]] for player in own]
            latest = max(own, key=last.__getitem__)
            runs = Counter(each.run for each in firsts)
            # Files that belong to no run may give one name to bots that have nothing in common.
            are_namesakes = len(runs) > 1 and not all(each.is_in_plan for each in firsts)
            for number, (player, (entrant, run, _)) in enumerate(zip(own, firsts, strict=True), 1):
                where = [run] if len(runs_with_games) > 1 else []
                where += [f"version {number}"] if runs[run] > 1 or not where else []
                is_plain = player == latest and not are_namesakes
                players[player] = Player(
                    bot if is_plain else f"{bot} ({', '.join(where)})",
                    bot,
                    entrant.version,
                    run,
                    number,
                    player == latest or are_namesakes,
                    tuple({self._entrant(at).name: 0 for at in self._members[player]}),
                )
        return [players[number] for number in range(len(players))]

    def _entrant(self, place: int) -> Entrant:
        return self._appearances[place].entrant

    def _last_played(self, places: Iterable[int]) -> tuple[str, int]:
        """Runs without a date come before all others, in the order of their names."""
        return max(((self._entrant(at).last_played, at) for at in places), default=("", -1))

    def _belongs(self, place: int, player: int) -> bool:
        entrant, run, _ = self._appearances[place]
        if entrant.code and not entrant.is_version_of(self._known[player]):
            return False
        others = (self._appearances[at] for at in self._members[player])
        return not any(other.run == run and other.entrant.name != entrant.name for other in others)

    def _add(self, place: int, player: int) -> None:
        known, entrant = self._known[player], self._entrant(place)
        at_start = entrant.at_start if known.at_start is None else known.at_start
        data = merge_data(known.data, entrant.data)
        self._known[player] = dataclasses.replace(known, data=data, at_start=at_start)
        self._members[player].append(place)
        self.numbers[place] = player


def _bot_names(appearances: Sequence[Appearance]) -> list[str]:
    """Across runs, a bot that is known by its spec keeps its name wherever its code lay.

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
