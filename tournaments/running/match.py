"""A game as a pure function of the plan and a fixture: its seeds, its id and its record."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from potion_ai.records import Forfeit, GameRecord, encode_game
from potion_ai.seeding import derive_seed
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import Fixture
from tournaments.results.ids import GameIds

if TYPE_CHECKING:
    from potion_ai import Game


class Played(NamedTuple):
    """A game that is ready for the results folder."""

    fixture: Fixture
    winners: int  # a bit for each seat
    record: bytes


class Match:
    """A plan whose bots have loaded, and the ids that follow from their versions."""

    def __init__(self, plan: Plan, ids: GameIds) -> None:
        self.plan, self._ids = plan, ids
        self._names = plan.names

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

    def id_of(self, fixture: Fixture) -> str:
        players = [self._names[bot] for bot in fixture.seats]
        return f"{self._ids.of(fixture.deal, fixture.repeat, players):016x}"

    def record(
        self, fixture: Fixture, game: "Game", times: Sequence[float], forfeit: Forfeit | None = None
    ) -> Played:
        record = GameRecord.of(
            game,
            [self._names[bot] for bot in fixture.seats],
            times=times,
            id=self.id_of(fixture),
            tags={"deal": fixture.deal, "slot": fixture.slot},
            forfeit=forfeit,
        )
        return Played(fixture, sum(1 << seat for seat in record.winners), encode_game(record))
