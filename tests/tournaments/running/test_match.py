import dataclasses
import itertools

import pytest

from bots import create_bot
from bots.external.identity import Identity
from bots.play.lineup import FinishedGame, play_moves
from potion_ai import Game, Rules
from potion_ai.records import Forfeit, GameRecord, encode_game
from potion_ai.records.record import Thought
from tournaments import Plan
from tournaments.planning.schedule import Fixture
from tournaments.results.ids import GameIds
from tournaments.results.plans import Run
from tournaments.running.match import Match


@pytest.mark.parametrize("has_openings", [False, True])
@pytest.mark.parametrize(
    ("moves", "forfeit"), [(None, None), (0, Forfeit(0, "exit")), (9, Forfeit(2, "crash", "why"))]
)
def test_a_game_gets_the_bytes_of_its_record(has_openings, moves, forfeit):
    rules = Rules(players=3)
    plan = Plan.of(["a=greedy", "b=random"], rules=rules)
    if has_openings:
        plan = dataclasses.replace(plan, openings=tuple(Game(rules, n).start for n in range(3)))
    ids = GameIds(Run(None, plan, [Identity("1"), Identity("2")]).as_dict())
    match, fixture = Match(plan, ids), Fixture(4, 1, (0, 1, 0), 0)
    game = match.deal(fixture)
    times = list(itertools.islice(play_moves(game, [create_bot("random", 1)] * 3), moves))
    thoughts = {1: Thought(0.5, tuple(game.moves[:1]), "hello")} if times else {}

    record = GameRecord.of(
        game,
        "aba",
        times=times,
        id=match.id_of(fixture),
        tags={"deal": 4, "slot": 1} | ({"opening": 2} if has_openings else {}),
        forfeit=forfeit,
        said=thoughts,
    )
    assert match.encode(fixture, FinishedGame.of(game, times), thoughts, forfeit) == (
        sum(1 << seat for seat in record.winners),
        encode_game(record, [ids.marks[name] for name in "aba"]),
    )
