"""A search trusts a position's key, and would play another position's moves if two shared one."""

import itertools

import pytest

from bots import create_bot
from bots.evaluation.keys import state_key
from potion_ai import Position
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import as_state


@entry
def key_of(state: bytes, rules: PackedRules) -> int:
    return state_key(as_state(state), rules)


@pytest.mark.parametrize("turn", ["1 take", "2 take", "1 brew", "2 brew"])
def test_no_market_is_mistaken_for_a_track(turn):
    """These cards have the bits of red, blue and green marbles in a track's two lowest places."""
    tracks = ["".join(pair) for pair in itertools.permutations("RBG", 2)]
    markets = itertools.combinations((1, 2, 13, 14, 25, 26), 2)
    positions = [
        Position.parse(
            "/".join(track if place == at else "YP" for place in range(5))
            + f" {low},{high} -:4,19,22,24:-:0 -:7,9,10,11:-:0 {turn}"
        )
        for track, at, (low, high) in itertools.product(tracks, range(5), markets)
    ]
    keys = {key_of(position._state, position.rules._packed) for position in positions}
    assert len(keys) == len(positions) == 450


@pytest.mark.slow
def test_a_long_search_in_which_two_such_positions_meet():
    position = Position.parse("YRBY/Y/PGY/Y/G 1,23 RRBBPP:4,19,22,24:-:2 RRGG:7,9,10,13:-:1 1 take")
    assert create_bot("mcts:sims=400000", 2).choose(position) in position.legal_moves()
