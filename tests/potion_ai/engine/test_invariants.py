"""What holds in every game, under any house rules."""

import itertools
import pickle
import random
from collections import Counter

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from potion_ai import Card, Game, IllegalMoveError, Move, Position, Rules, RulesError
from potion_ai.rules.house_rules import CHOICES, RANGES

needs = st.lists(st.integers(0, 6), min_size=5, max_size=5).filter(any)
cards = st.builds(Card, needs, st.integers(0, 99), st.integers(0, 5))
seeds = st.integers(-(2**70), 2**70)


@st.composite
def house_rules(draw):
    options = {key: st.integers(*limits) for key, limits in RANGES.items()}
    options |= {key: st.sampled_from(words) for key, words in CHOICES.items()}
    options["deck"] = st.lists(cards, min_size=1, max_size=4).map(lambda few: (few * 64)[:64])
    try:
        return Rules(**draw(st.fixed_dictionaries({}, optional=options)))
    except RulesError:
        assume(False)


@given(house_rules(), seeds)
def test_marbles_and_cards_are_conserved_until_the_game_ends(random_game, rules, seed):
    # Every turn takes a marble, and only a potion returns any.
    turns = 5 * rules.marbles_per_colour + 30 * rules.players * rules.potions_to_end + 4
    for position in itertools.islice(random_game(rules, seed), 3 * turns):
        held = "".join(seat.cauldron for seat in position.seats).replace("W", "")
        marbles = Counter("".join(position.tracks) + position.bag + held)
        assert marbles == dict.fromkeys("RBGYP", rules.marbles_per_colour)
        dealt = [card for seat in position.seats for card in seat.hand + seat.brewed]
        assert sorted([*dealt, *position.market, *position.deck]) == [
            *range(1, len(rules.deck) + 1)
        ]
    assert position.is_over
    assert position.winners()


@given(house_rules(), seeds)
@pytest.mark.slow
def test_positions_and_moves_survive_their_text(random_game, rules, seed):
    for position in random_game(rules, seed):
        assert Position.parse(str(position).lower(), rules) == position
        for move in position.legal_moves()[:3]:
            assert Move.parse(str(move).upper()) == move
    assert pickle.loads(pickle.dumps(position)) == position


@given(house_rules(), seeds)
def test_recorded_moves_replay_without_a_seed(rules, seed):
    game, dice = Game(rules, seed), random.Random(seed)
    while not game.position.is_over:
        game.play(dice.choice(game.position.legal_moves()))
    position = Position.parse(str(game.start), rules)
    for move in game.moves:
        position = position.after(str(move))
    assert position == game.position


def exploded_by_hand(track, places, rules):
    """The rule as it is written, on a list: `None` marks a seam."""
    row = [None if place in places else marble for place, marble in enumerate(track)]
    while True:
        marbles = [index for index, marble in enumerate(row) if marble]
        for low, high in itertools.pairwise(marbles):
            if row[low] == row[high] and (rules.explosions == "sweep" or high > low + 1):
                row[low] = row[high] = None
                break
        else:
            return row


@given(house_rules(), seeds)
def test_takes_explode_as_the_written_rule_says(random_game, rules, seed):
    dice = random.Random(seed)
    for position in itertools.islice(random_game(rules, seed), 30):
        if position.phase != "take":
            continue
        move = dice.choice(position.legal_moves())
        rows = [
            exploded_by_hand(track, {s.place for s in move.spots if s.track == index}, rules)
            for index, track in enumerate(position.tracks)
        ]
        gone = {(t, p) for t, row in enumerate(rows) for p, marble in enumerate(row) if not marble}
        assert position.after(move).tracks == tuple("".join(filter(None, row)) for row in rows)
        assert {spot for pair in position.explosions(move) for spot in pair} == gone - {*move.spots}


@given(house_rules(), seeds, st.integers(0, 40))
def test_exactly_the_listed_moves_can_be_played(random_game, rules, seed, moves):
    *_, position = itertools.islice(random_game(rules, seed), moves + 1)
    spots = [f"{track}{place}" for track in "abeh" for place in (1, 2, 4, 9)]
    tried = [*spots, *map("".join, itertools.combinations(spots, 2)), "end"]
    listed = set(map(str, position.legal_moves()))
    for move in [*tried, *(f"brew{card}" for card in range(1, 65))]:
        try:
            position.after(position.with_draw(move))
        except IllegalMoveError:
            assert move not in listed
        else:
            assert move in listed
