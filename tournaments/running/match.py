"""A game as a pure function of the plan and a fixture: its seeds, its id and its record."""

import itertools
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from potion_ai.records import ENDINGS, Forfeit, GameRecord, codec, encode_game
from potion_ai.records.entrants import Data
from potion_ai.records.record import OPENING, Thought
from potion_ai.support.seeds import derive_seed
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import Fixture
from tournaments.results.ids import GameIds

if TYPE_CHECKING:
    from bots.play.lineup import FinishedGame, Setup
    from potion_ai import Game

Encoded = tuple[int, bytes]  # a game's winners, with a bit for each seat, and its record
_FINISHED = ENDINGS.index("finished")


class Played(NamedTuple):
    """A game that is ready for the results folder."""

    fixture: Fixture
    winners: int  # a bit for each seat
    record: bytes
    data: Sequence[tuple[int, Data]] = ()  # of those bots whose data the worker has news of


class Match:
    """A plan whose bots have loaded, and the ids that follow from their versions."""

    def __init__(self, plan: Plan, ids: GameIds) -> None:
        self.plan, self._ids = plan, ids
        self._names = plan.names
        self._marks = [ids.marks[name] for name in self._names]

    def deal(self, fixture: Fixture) -> "Game":
        from potion_ai.game import Game

        openings = self.plan.openings
        seed = derive_seed(self.plan.seed, "deal", fixture.deal)
        if openings:
            return Game(seed=seed, start=openings[fixture.deal % len(openings)])
        return Game(self.plan.rules, seed)

    def seed_for(self, fixture: Fixture, seat: int) -> int:
        """A bot's seed. It is a hash of its own, so the deal's seed does not follow from it."""
        name = self._names[fixture.seats[seat]]
        return derive_seed(self.plan.seed, "bot", fixture.deal, fixture.repeat, seat, name)

    def setups(self, fixtures: Iterable[Fixture]) -> Iterator["Setup"]:
        """For games in which every seat is built in."""
        from bots.play.lineup import Setup

        sources: list[Any] = [bot.source for bot in self.plan.bots]
        for _, of_one_deal in itertools.groupby(fixtures, operator.attrgetter("deal")):
            game = None
            for fixture in of_one_deal:
                game = game or self.deal(fixture)
                seeds = [self.seed_for(fixture, seat) for seat in range(len(fixture.seats))]
                yield Setup(game, [sources[bot] for bot in fixture.seats], seeds)

    def records(
        self, fixtures: Iterable[Fixture], outcomes: Iterable["FinishedGame"]
    ) -> list[Encoded]:
        """What `record` would make of these games, in a fraction of the time."""
        reports, start, text = [], None, ""
        key, names, marks = codec.rules_key(self.plan.rules), self._names, self._marks
        for outcome, (deal, slot, seats, repeat) in zip(outcomes, fixtures, strict=False):
            if outcome.start is not start:
                start, text = outcome.start, str(outcome.start)
            players = [names[bot] for bot in seats]
            extras = {"tags": self._tags(deal)} if self.plan.openings else {}
            fields = codec.GameFields(
                codec.GAME,
                key,
                self._ids.of(deal, repeat, players),
                deal,
                slot,
                players,
                outcome.scores,
                outcome.winners,
                _FINISHED,
                -1,
                len(outcome.microseconds),
                outcome.by_seat,
                codec.encode_body(text, outcome.moves, outcome.microseconds, extras),
                [marks[bot] for bot in seats],
            )
            reports.append((outcome.winners, codec.encode_fields(fields)))
        return reports

    def id_of(self, fixture: Fixture) -> str:
        players = [self._names[bot] for bot in fixture.seats]
        return f"{self._ids.of(fixture.deal, fixture.repeat, players):016x}"

    def record(
        self,
        fixture: Fixture,
        game: "Game",
        times: Sequence[float],
        said: Mapping[int, Thought],
        forfeit: Forfeit | None = None,
    ) -> Encoded:
        record = GameRecord.of(
            game,
            [self._names[bot] for bot in fixture.seats],
            times=times,
            id=self.id_of(fixture),
            tags={"deal": fixture.deal, "slot": fixture.slot} | self._tags(fixture.deal),
            forfeit=forfeit,
            said={move: thought for move, thought in said.items() if move < len(times)},
        )
        marks = [self._marks[bot] for bot in fixture.seats]
        return sum(1 << seat for seat in record.winners), encode_game(record, marks)

    def _tags(self, deal: int) -> dict[str, int]:
        return {OPENING: deal % len(self.plan.openings) + 1} if self.plan.openings else {}
