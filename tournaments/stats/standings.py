"""The standings of a file or a folder of games."""

import dataclasses
import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from potion_ai.errors import InputError, quote, unknown
from potion_ai.records import ENDINGS, GameIndex
from potion_ai.records.index import Source
from potion_ai.records.places import PLAN, is_results_folder
from potion_ai.records.roster import Player
from potion_ai.records.rows import MAX_SEATS, Rows
from potion_ai.support.display_text import listed
from potion_ai.support.progress import Progress, waiting_for
from potion_ai.support.typed_input import normalize_input
from tournaments.planning.sprt import Sprt
from tournaments.results.ids import GameIds
from tournaments.results.plans import read_plan
from tournaments.stats.intervals import Estimate, Floats, estimate_share, figures_to_json
from tournaments.stats.pairs import MatchElo, count_pairs, match_elo
from tournaments.stats.ratings import Ratings, fit_ratings
from tournaments.stats.results import Results, StoredResults, counted_rows, groups_that_met
from tournaments.stats.sprt import SprtResult, tally_games


@dataclass(frozen=True)
class Standing:
    """One player's line."""

    name: str
    version: str
    games: int  # those it sat in; a game counts once, however many seats it held
    wins: float  # a shared win counts in part
    score: float  # wins per game
    par: float  # the score that it would expect among equals
    elo: float
    elo_low: float
    elo_high: float
    los: float | None  # the likelihood that it is stronger than the player below
    forfeits: int
    seconds: float  # spent thinking, in all
    seconds_per_game: float  # for each seat that it held
    by_seat: tuple[float | None, ...]  # its share of wins from each seat


@dataclass(frozen=True)
class Meeting:
    """How a player did against another, in the games that both sat in."""

    name: str
    opponent: str
    games: int
    score: float  # its part of the wins that went to either, seat for seat
    elo: Estimate  # its lead in the joint fit


@dataclass(frozen=True)
class SeatStanding:
    """What a seat is worth at one size of table."""

    players: int
    seat: int  # from 1
    games: int
    score: Estimate
    elo: Estimate


@dataclass(frozen=True)
class Version:
    """One version of a bot that has several."""

    name: str
    version: str
    since: str  # the run in which it first played
    games: int
    elo: Estimate


class RunRatings(NamedTuple):
    """The bots that played in one run, each with the Elo of the version that played."""

    run: str
    elos: dict[str, float]  # by the bot's name in the standings


class Anchor(NamedTuple):
    """A player whose rating is given, which fixes the scale."""

    name: str
    elo: float

    @classmethod
    def of(cls, pair: object) -> "Anchor":
        match pair:
            case (str(name), int(elo) | float(elo)) if math.isfinite(elo):
                return cls(name, float(elo))
        raise InputError(f'an anchor is a pair such as ("greedy", 1000), not {quote(pair)}')

    @classmethod
    def parse(cls, text: str) -> "Anchor":
        name, _, elo = text.rpartition("=")
        if not name.strip() or not re.fullmatch(
            r"\s*[-+]?\d{1,6}(\.\d{1,6})?\s*", normalize_input(elo)
        ):
            raise InputError(f"an anchor is NAME=ELO, such as greedy=1000, not {quote(text)}")
        return cls(name.strip(), float(normalize_input(elo)))


@dataclass(frozen=True)
class Standings:
    """All figures of a tournament. `players` is sorted by rating, best first."""

    games: int
    deals: int
    players: tuple[Standing, ...] = ()
    meetings: tuple[Meeting, ...] = ()
    seats: tuple[SeatStanding, ...] = ()
    pairs: tuple[int, ...] | None = None  # two bots at two seats: the leader's deals by points
    match: MatchElo | None = None
    candidate: str | None = None
    sprt: SprtResult | None = None
    warnings: tuple[str, ...] = ()
    history: tuple[Version, ...] = ()  # of the bots that have several, oldest first
    anchor: Anchor | None = None
    forfeits: int = 0  # in all of `games`, also by earlier versions
    runs: tuple[RunRatings, ...] = ()  # oldest first; empty unless there are several

    def as_dict(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "deals": self.deals,
            "standings": figures_to_json(self.players),
            "head_to_head": figures_to_json(self.meetings),
            "seats": figures_to_json(self.seats),
            "pairs": figures_to_json(self.pairs),
            "match": figures_to_json(self.match),
            "sprt": self.sprt and {"candidate": self.candidate} | self.sprt.as_dict(),
            "history": figures_to_json(self.history),
            "warnings": list(self.warnings),
        }


def read_standings(path: Source, anchor: tuple[str, float] | None = None) -> Standings:
    """The standings of a results folder, a tree of them, any folder of records, or one file.

    `anchor` fixes the scale by one player's name and Elo.
    """
    fixed = None if anchor is None else Anchor.of(anchor)
    index = GameIndex.of(path)
    if not len(index) and (folder := index.path).is_dir() and not is_results_folder(folder):
        raise InputError("\n".join([f"{folder}: there are no games in this folder", *index.damage]))
    return with_plan(compute_standings(index, anchor=fixed), index)


def with_plan(standings: Standings, index: GameIndex) -> Standings:
    """Add what only a results folder's plan knows: its SPRT, and bots that have not played."""
    if not is_results_folder(index.path):
        return standings
    try:
        plan = read_plan(index.path)
        test = Sprt(**plan["sprt"]) if plan.get("sprt") else None
    except (InputError, TypeError) as error:
        problem = error if isinstance(error, InputError) else f"{PLAN}: its SPRT is damaged"
        return dataclasses.replace(standings, warnings=(*standings.warnings, str(problem)))
    standings = dataclasses.replace(
        standings, warnings=(*standings.warnings, *plan.get("warnings", ()))
    )
    seated = set(np.unique(index.rows["players"]).tolist())
    if waiting := [name for name, player in index.entered.items() if player not in seated]:
        warning = f"Yet to finish a game: {', '.join(waiting)}."
        standings = dataclasses.replace(standings, warnings=(*standings.warnings, warning))
    if test is None or (candidate := index.entered.get(str(plan.get("candidate")))) is None:
        return standings
    tally = tally_games(test, _own_games(index, plan), candidate, plan["games_per_deal"])
    return dataclasses.replace(standings, candidate=index.names[candidate], sprt=tally.result())


def _own_games(index: GameIndex, plan: dict[str, Any]) -> Rows:
    """The games of the run's current versions, without those of other runs in the index."""
    rows = index.rows[np.isin(index.rows["players"], [*index.entered.values(), -1]).all(axis=1)]
    places = (rows["deal"].astype(np.int64) << 32) + rows["slot"]
    is_mixed = len(np.unique(places)) < len(places) or len(np.unique(rows["file"])) > 1
    return GameIds(plan).own_rows(index) if is_mixed else rows


def compute_standings(
    index: GameIndex, shares: Floats | None = None, anchor: Anchor | None = None
) -> Standings:
    """The standings of the games that have a result.

    `shares` replaces each seat's share of the win, as luck-adjusted standings do. It has a row for
    each row of the index and a column for each of four seats, and may stray beyond 0 and 1.
    """
    with waiting_for("Fitting the ratings") as progress:
        progress(0, 100)
        shares = None if shares is None else np.asarray(shares, float)
        return _compute_standings(index, shares, anchor, progress)


def _compute_standings(
    index: GameIndex, shares: Floats | None, anchor: Anchor | None, progress: Progress
) -> Standings:
    results = StoredResults(index.rows, index.names, shares)
    warnings = (*index.damage, *_warnings(index, results.games))
    if not results.games:
        return Standings(0, 0, warnings=warnings)
    if len(groups := groups_that_met(results)) > 1:
        apart = "; ".join(map(listed, groups))
        warnings += (f"These groups never met, so ratings compare only within each: {apart}.",)
    ratings = fit_ratings(results, progress)
    players = [index.players[number] for number in results.numbers]
    if anchor:
        ratings = dataclasses.replace(ratings, anchor=(_anchored(players, anchor.name), anchor.elo))
    sums = np.sum([_sums_by_player(part) for part in results.parts()], axis=0)
    progress(90, 100)
    order = sorted(
        (place for place, player in enumerate(players) if player.is_latest),
        key=lambda player: (-round(float(ratings.strengths[player]), 7), results.names[player]),
    )
    is_match = len(order) == 2 and results.most_seats == 2 and shares is None
    counts = [count_pairs(part, *order) for part in results.parts()] if is_match else []
    pairs = list(map(sum, zip(*counts, strict=True)))
    return Standings(
        results.games,
        results.deals,
        tuple(_standings(results, players, ratings, sums, order)),
        tuple(_meetings(results, ratings, order)),
        tuple(seat_standings(results, ratings)),
        tuple(pairs) if any(pairs) else None,
        match_elo(pairs),
        warnings=warnings,
        history=_history(players, ratings, sums[0]),
        anchor=anchor,
        forfeits=int((index.rows["ending"] == ENDINGS.index("forfeit")).sum()),
        runs=tuple(_run_ratings(index, results.numbers, ratings)),
    )


def _run_ratings(index: GameIndex, rated: Sequence[int], ratings: Ratings) -> Iterator[RunRatings]:
    runs, places = index.runs(), {number: place for place, number in enumerate(rated)}
    for run in runs if len(runs) > 1 else ():
        elos = {}
        for number in sorted(run.players & places.keys(), key=lambda n: index.players[n].number):
            player = index.players[number]
            name = player.name if player.is_latest else player.bot
            elos[name] = ratings.of_player(places[number]).value
        yield RunRatings(run.name, elos)


def _anchored(players: Sequence[Player], name: str) -> int:
    """A bot's name stands for its first version here, or a new version would move the scale."""
    places = [place for place, player in enumerate(players) if name in (player.name, player.bot)]
    if not places:
        raise InputError(unknown("player", name, [p.name for p in players if p.is_latest]))
    return min(places, key=lambda place: players[place].number)


def _history(players: Sequence[Player], ratings: Ratings, games: Floats) -> tuple[Version, ...]:
    changed = {player.bot for player in players if not player.is_latest}
    places = sorted(range(len(players)), key=lambda at: (players[at].bot, players[at].number))
    return tuple(
        Version(player.bot, player.version, player.since, round(games[at]), ratings.of_player(at))
        for at in places
        if (player := players[at]).bot in changed
    )


def seat_standings(results: StoredResults, ratings: Ratings) -> list[SeatStanding]:
    """Each seat's share of wins and its advantage, for each size of table that was played."""
    by_deal: defaultdict[int, list[Floats]] = defaultdict(list)  # games, then wins by seat
    for part in results.parts():
        for size in np.flatnonzero(np.bincount(part.seats)).tolist():
            counts = (part.seats == size) * np.vstack(
                [np.ones(len(part.seats)), part.shares.T[:size]]
            )
            by_deal[size].append(np.array(list(map(part.by_deal, counts))))
    seats = []
    for size in sorted(by_deal):
        games, *wins = np.hstack(by_deal.pop(size))
        for seat in range(size):
            score, elo = estimate_share(wins[seat], games), ratings.of_seat(size, seat)
            seats.append(SeatStanding(size, seat + 1, int(games.sum()), score, elo))
    return seats


def _sums_by_player(part: Results) -> Floats:
    assert part.rows is not None
    forfeited = np.where(part.rows["ending"] == ENDINGS.index("forfeit"), part.rows["forfeit"], -1)
    by_game = (
        1 / part.copies,
        part.shares,
        None,
        part.seated / part.seats[:, None],
        1.0 * (forfeited[:, None] == np.arange(MAX_SEATS)),
        np.nan_to_num(part.rows["seconds"].astype(float), posinf=0),
        *(each * is_seat for is_seat in np.eye(MAX_SEATS) for each in (part.shares, part.seated)),
    )
    return np.array(list(map(part.by_player, by_game)))


def _standings(
    results: StoredResults,
    players: Sequence[Player],
    ratings: Ratings,
    sums: Floats,
    order: Iterable[int],
) -> list[Standing]:
    games, wins, held, par, forfeits, seconds = sums[:6]
    games, by_seat = np.rint(games), sums[6:].reshape(MAX_SEATS, 2, -1)[: results.most_seats]
    par = par / games
    lines = []
    for player, below in itertools.pairwise([*order, -1]):
        elo = ratings.of_player(player)
        line = Standing(
            name=players[player].name,
            version=players[player].version,
            games=int(games[player]),
            wins=round(float(wins[player]), 6),
            score=_share(wins[player], games[player]),
            par=round(float(par[player]), 9),
            elo=elo.value,
            elo_low=elo.low,
            elo_high=elo.high,
            los=None if below < 0 else ratings.superiority(player, below),
            forfeits=int(forfeits[player]),
            seconds=float(seconds[player]),
            seconds_per_game=float(seconds[player] / held[player]),
            by_seat=tuple(_share(w[player], n[player]) if n[player] else None for w, n in by_seat),
        )
        lines.append(line)
    return lines


def _meetings(results: StoredResults, ratings: Ratings, order: list[int]) -> list[Meeting]:
    count = len(order) + 1  # all earlier versions share the last rank, which is not shown
    rank_of = np.full(len(results.names), len(order))
    rank_of[order] = np.arange(len(order))
    games, wins = np.zeros((2, count**2))
    for part in results.parts():
        ranks = rank_of[part.players]
        for seat, other in itertools.permutations(range(results.most_seats), 2):
            met = part.seats > max(seat, other)
            cells = (ranks[:, seat] * count + ranks[:, other])[met]
            # Each pair of bots counts a game once, and a bot with two seats gets the mean of both.
            weights = 1 / (part.copies[:, seat] * part.copies[:, other])[met]
            np.add.at(games, cells, weights)
            if part.by_forfeit is not None:  # a third bot's forfeit says nothing of these two
                weights *= ~(part.by_forfeit[met, seat] & part.by_forfeit[met, other])
            np.add.at(wins, cells, weights * part.shares[:, seat][met])
    games, wins = np.rint(games).reshape(count, count), wins.reshape(count, count)
    return [
        Meeting(
            results.names[order[one]],
            results.names[order[two]],
            int(games[one, two]),
            _share(wins[one, two], both) if (both := wins[one, two] + wins[two, one]) > 0 else 0.5,
            ratings.gap(order[one], order[two]),
        )
        for one, two in np.argwhere(games[:-1, :-1]).tolist()
        if one != two
    ]


def _warnings(index: GameIndex, counted: int) -> list[str]:
    keys = index.rows["rules_key"][counted_rows(index.rows)]
    unfinished, copies = len(index) - counted, index.copies
    warnings = {
        f"Unfinished games are left out: {unfinished:,}.": unfinished,
        f"Copies of a game are counted once: {copies:,} left out.": copies,
        "These games were played under more than one set of rules.": (keys[1:] != keys[:1]).any(),
    }
    return [warning for warning, holds in warnings.items() if holds]


def _share(part: float, whole: float) -> float:
    return min(max(float(part / whole), 0.0), 1.0)
