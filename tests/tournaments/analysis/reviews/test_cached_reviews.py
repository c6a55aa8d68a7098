import dataclasses
import json
import random
import shutil

import pytest

from bots.analysis.method import Method
from bots.analysis.saved_reviews import cached_review, deepest_method, review_record
from potion_ai import Game, InputError, Rules
from potion_ai.records import Forfeit, GameIndex, GameRecord, save_game
from tournaments.analysis.reviews.summary import analyze

pytestmark = pytest.mark.usefixtures("fresh_cache")
QUICK = Method(effort=0.05)


def played(rules=None, seed=0, most=1000, **ending):
    game, rng = Game(rules, seed=seed), random.Random(seed)
    while not game.position.is_over and len(game.moves) < most:
        game.play(rng.choice(game.position.legal_moves()))
    return GameRecord.of(game, "abcd"[: game.rules.players], **ending)


@pytest.mark.slow
def test_a_cached_review_is_the_one_that_was_made_and_the_one_that_would_be():
    record = played()
    made = review_record(record, QUICK)
    assert made.errors()
    for move in made.moves:
        assert bool(move.luck_reason) == (min(move.luck or [0]) <= -0.1)
    assert any(move.luck_reason for move in made.moves)
    assert cached_review(record, QUICK) == made
    assert review_record(dataclasses.replace(record, id="0" * 16), QUICK) == made


def test_other_moves_effort_or_seed_do_not_meet_a_cached_review():
    record = played(most=6)
    review_record(record, QUICK)
    assert cached_review(dataclasses.replace(record, moves=record.moves[:4]), QUICK) is None
    assert cached_review(record, Method(effort=0.06)) is None
    assert cached_review(record, Method(effort=0.05, seed=1)) is None


def test_a_damaged_cache_costs_only_time(fresh_cache):
    record = played(most=6)
    made = review_record(record, QUICK)
    (cached,) = (fresh_cache / "reviews").glob("*/*")
    cached.write_bytes(cached.read_bytes()[:-3] + b"???")
    assert cached_review(record, QUICK) is None
    assert review_record(record, QUICK) == made


def test_a_cancelled_review_is_not_cached():
    def cancel(done, total):
        if done == total:
            raise InterruptedError

    record = played(most=6)
    with pytest.raises(InterruptedError):
        review_record(record, QUICK, progress=cancel)
    assert cached_review(record, QUICK) is None


def test_the_deepest_review_is_remembered_while_it_is_in_the_cache(fresh_cache):
    record, deep = played(most=1), Method(effort=1.2, seed=3)
    for method in (QUICK, deep, Method(effort=1.1)):
        review_record(record, method)
    assert deepest_method(record) == deep
    assert deepest_method(played(most=2)) == Method()
    shutil.rmtree(fresh_cache / "reviews")
    assert deepest_method(record) == Method()


ODD_GAMES = {
    "no move": lambda: played(most=0),
    "unfinished": lambda: played(most=7),
    "forfeited": lambda: played(Rules(players=3), most=5, forfeit=Forfeit(1, "crashed")),
    "four players": lambda: played(Rules(players=4)),
    "house rules": lambda: played(Rules(explosions="collision", market_size=0, potions_to_end=1)),
}


@pytest.mark.parametrize("make", ODD_GAMES.values(), ids=ODD_GAMES)
@pytest.mark.slow
def test_every_kind_of_game_analyzes_and_its_file_stays_as_it_is(tmp_path, make):
    path, record = tmp_path / "g.potion", make()
    save_game(path, record)
    saved = path.read_bytes()
    document = analyze(GameIndex(path), None, QUICK, most=1).as_dict()
    json.dumps(document, allow_nan=False)
    assert [move["move"] for move in document["moves"]] == list(map(str, record.moves))
    assert [player["name"] for player in document["players"]] == record.players
    assert sum(player["luck"] for player in document["players"]) == pytest.approx(0, abs=1e-5)
    for seat, player in enumerate(document["players"]):
        if record.winners:
            share = (seat in record.winners) / len(record.winners)
            assert player["adjusted"] == pytest.approx(share - player["luck"])
            parts = ("par", "luck", "gifts", "unexplained", "forfeit")
            assert sum(player[key] for key in parts) - player["loss"] == pytest.approx(share)
        else:
            assert player["adjusted"] is None
    assert path.read_bytes() == saved


def test_several_games_are_summed_up_by_name_from_the_last_ones(tmp_path):
    for seed in range(3):
        save_game(tmp_path / f"{seed}.potion", played(seed=seed, most=8))
    analysis = analyze(GameIndex(tmp_path), None, QUICK, most=2)
    assert [game.number for game in analysis.games] == [2, 3]
    assert {player.name: player.games for player in analysis.players} == {"a": 2, "b": 2}


@pytest.mark.parametrize("effort", [0, -1, float("nan"), 1e9])
def test_an_impossible_effort_is_refused(effort):
    with pytest.raises(InputError, match="effort must be from"):
        Method(effort)
