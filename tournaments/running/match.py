"""A game as a pure function of the plan and a fixture: its seeds, its id and its record."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from potion_ai.records import ENDINGS, Forfeit, codec
from potion_ai.records.entrants import Data
from potion_ai.records.record import OPENING, Thought, winners_at
from potion_ai.support.seeds import derive_seed
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import Fixture
from tournaments.results.ids import GameIds

if TYPE_CHECKING:
    from bots.play.lineup import FinishedGame
    from potion_ai import Game, Position

Encoded = tuple[int, bytes]  # a game's winners, with a bit for each seat, and its record
_FINISHED, _FORFEIT = ENDINGS.index("finished"), ENDINGS.index("forfeit")
_KEPT_STARTS = 128


class Played(NamedTuple):
    """A game that is ready for the results folder."""

    fixture: Fixture
    winners: int  # a bit for each seat
    record: bytes
    data: Sequence[tuple[int, Data]] = ()  # by bot: digests of its data files, if they are new


class Match:
    """A plan whose bots have loaded, so that their versions and the games' ids are known."""

    def __init__(self, plan: Plan, ids: GameIds) -> None:
        self.plan, self._ids = plan, ids
        self._names = plan.names
        self._marks = [ids.marks[name] for name in self._names]
        self._rules_key = codec.rules_key(plan.rules)
        self._last_start: tuple[Position | None, str] = None, ""  # a position and its text
        self._starts: dict[int, Position] = {}  # of recent deals, which every table plays

    def deal(self, fixture: Fixture) -> "Game":
        """The fixture's game before its first move."""
        from potion_ai.game import Game  # loads Numba, which only the workers need

        openings = self.plan.openings
        seed = derive_seed(self.plan.seed, "deal", fixture.deal)
        if openings:
            return Game(seed=seed, start=openings[fixture.deal % len(openings)])
        if start := self._starts.get(fixture.deal):
            return Game(seed=seed, start=start)
        if len(self._starts) >= _KEPT_STARTS:
            self._starts.clear()
        game = Game(self.plan.rules, seed)
        self._starts[fixture.deal] = game.start
        return game

    def seed_for(self, fixture: Fixture, seat: int) -> int:
        """A bot's seed. It is a separate hash, so the deal's seed cannot be derived from it."""
        name = self._names[fixture.seats[seat]]
        return derive_seed(self.plan.seed, "bot", fixture.deal, fixture.repeat, seat, name)

    def id_of(self, fixture: Fixture) -> str:
        players = [self._names[bot] for bot in fixture.seats]
        return f"{self._ids.of(fixture.deal, fixture.repeat, players):016x}"

    def encode(
        self,
        fixture: Fixture,
        game: "FinishedGame",
        thoughts: Mapping[int, Thought] | None = None,
        forfeit: Forfeit | None = None,
    ) -> Encoded:
        """The bytes that `encode_game` would give, without the cost of building a `GameRecord`."""
        deal, slot, seats, repeat = fixture
        players, winners = [self._names[bot] for bot in seats], game.winners
        if game.start is not self._last_start[0]:  # the games of a deal share their start
            self._last_start = game.start, str(game.start)
        tags = {OPENING: deal % len(self.plan.openings) + 1} if self.plan.openings else {}
        extras = codec.encode_extras(tags, forfeit, thoughts)
        if forfeit:
            winners = sum(1 << seat for seat in winners_at(game.end, players, forfeit))
        fields = codec.GameFields(
            codec.GAME,
            self._rules_key,
            self._ids.of(deal, repeat, players),
            deal,
            slot,
            players,
            game.scores,
            winners,
            _FORFEIT if forfeit else _FINISHED,
            forfeit.seat if forfeit else -1,
            len(game.microseconds),
            game.by_seat,
            codec.encode_body(self._last_start[1], game.moves, game.microseconds, extras),
            [self._marks[bot] for bot in seats],
        )
        return winners, codec.encode_fields(fields)
