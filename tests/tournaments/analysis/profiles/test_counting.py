import dataclasses
import random
from collections import Counter

import numpy as np
import pytest

from potion_ai import Game, Move, Position, Rules
from potion_ai.records import GameIndex, GameRecord, RecordWriter, encode_game, save_game
from tournaments.analysis.profiles.counting import columns as c
from tournaments.analysis.profiles.counts import count_games, count_record


def random_game(rules, seed):
    game, rng = Game(rules, seed=seed), random.Random(seed)
    while not game.position.is_over:
        game.play(rng.choice(game.position.legal_moves()))
    return GameRecord.of(game, "abcd"[: rules.players], tags={"deal": seed, "slot": 0})


def counted(record):
    tally = np.zeros((4, c.WIDTH, 2))
    assert count_record(record, tally)
    return tally


def turn_from(text, words):
    game = Game(start=Position.parse(text), seed=0)
    for word in words.split():
        game.play(word)
    return counted(GameRecord.of(game, "ab"))[0, :, 0]


def counted_by_hand(record):
    counts, positions, taker = Counter(), record.positions(), None
    for before, move, after in zip(positions, record.moves, positions[1:], strict=False):
        seat = before.mover
        counts[seat, c.MOVES] += 1
        if move.kind == "take":
            explosions = len(before.explosions(move))
            track, place = move.spots[0]
            counts[seat, c.TAKEN + "RBGYP".index(before.tracks[track][place])] += 1
            counts[seat, c.EXPLOSIONS] += explosions
            counts[seat, c.EXPLOSIONS_OPEN] += max(
                len(before.explosions(other)) for other in before.legal_moves()
            )
            if taker is not None:
                counts[taker, c.EXPLOSIONS_GIVEN] += explosions
            taker = seat
        elif move.card:
            counts[seat, c.CARD_BREWED + move.card - 1] += 1
            counts[seat, c.POINTS] += record.rules.card(move.card).points
            counts[seat, c.MARKET_POTIONS] += move.card in before.market
            counts[seat, c.WHITES_SPENT] += len(before.missing(move.card))
            counts[seat, c.ENDINGS] += after.is_over
    for seat, held in enumerate(positions[-1].seats):
        counts[seat, c.POTIONS] = len(held.brewed)
        counts[seat, c.KEPT + 2] = held.cauldron.count("G")
    return counts


@pytest.mark.parametrize(
    "rules",
    [Rules(), Rules(players=4), Rules(players=3, explosions="collision", tracks=8, depth=6)],
    ids=str,
)
@pytest.mark.slow
def test_the_kernel_counts_what_a_replay_by_positions_counts(rules):
    for seed in range(6):
        record = random_game(rules, seed)
        tally, expected = counted(record), counted_by_hand(record)
        assert {at: tally[(*at, 0)] for at in expected} == expected


@pytest.mark.parametrize(("rest", "missed"), [("brew1 brew3", 0), ("brew1 end", 1)])
def test_a_win_by_two_brews_can_be_missed(rest, missed):
    counts = turn_from("RB/RG/BY/GP/YP 26,27 RGG:1,3:28:0 -:23,24:-:0 1 take", f"a1b1 {rest}")
    assert (counts[c.WINS_OPEN], counts[c.WINS_MISSED]) == (1, missed)


@pytest.mark.parametrize(
    ("cauldron", "last", "expected"),
    [("-", "brew1", (1, 1)), ("-", "end", (1, 0)), ("GGG", "brew1", (0, 0))],
)
def test_a_losing_last_potion_counts_unless_all_was_lost_anyway(cauldron, last, expected):
    text = f"RB/RG/BY/GP/YP 26,27 R:1:4,5:0 {cauldron}:3:28,29:0 1 take"
    counts = turn_from(text, f"a1b1 {last}")
    assert (counts[c.LOSING_ENDS_OPEN], counts[c.LOSING_ENDS]) == expected


@pytest.mark.parametrize("bad", ["h9", "brew64", "end", "end:RRRRRRRR:-", "end:RGBY:26"])
def test_a_game_with_an_impossible_move_is_reported_and_left_out(tmp_path, bad):
    start = Position.parse("-/RG/BY/GP/YP 26 -:21,22:-:0 -:23,24:-:0 1 brew")
    broken = GameRecord.of(Game(start=start), "ab")
    broken = dataclasses.replace(broken, moves=[Move.parse(bad)], times=[0.0])
    with RecordWriter(tmp_path / "g.potion", Rules()) as writer:
        writer.append(encode_game(broken), encode_game(random_game(Rules(), 0)))
    counts = count_games(GameIndex(tmp_path), "a", Rules().deck)
    assert "game 1 has an illegal move" in counts.damage[0]
    assert counts.traits["forfeits"].own.denominator == 1


@pytest.mark.slow
def test_batches_on_the_pool_add_up_to_one_batch(tmp_path, monkeypatch):
    records = [random_game(Rules(), seed) for seed in range(30)]
    with RecordWriter(tmp_path / "g.potion", Rules()) as writer:
        writer.append(*map(encode_game, records))
    whole = count_games(GameIndex(tmp_path), "a", Rules().deck)
    monkeypatch.setattr("tournaments.analysis.profiles.counts._BATCH", 7)
    pooled = count_games(GameIndex(tmp_path), "a", Rules().deck, jobs=2)
    assert (pooled.examples, pooled.against) == (whole.examples, whole.against)
    for key, sides in whole.traits.items():
        for ours, theirs in zip(sides, pooled.traits[key], strict=True):
            assert dataclasses.astuple(ours) == pytest.approx(dataclasses.astuple(theirs))
    wins = sum(1 / len(record.winners) for record in records if 0 in record.winners)
    assert (whole.against["b"].own.numerator, whole.traits["seat_2"].field.numerator) == (
        wins,
        30 - wins,
    )


def test_cached_counts_are_not_used_for_the_same_games_under_other_names(tmp_path):
    record = random_game(Rules(), 0)
    for names in ("ab", "ba", "ac"):
        path = tmp_path / f"{names}.potion"
        save_game(path, dataclasses.replace(record, players=list(names)))
        counts = count_games(GameIndex(path), "a", Rules().deck)
        assert list(counts.against) == [names.replace("a", "")]
        assert counts.traits["score"].own.numerator == (record.winners == [names.index("a")])
