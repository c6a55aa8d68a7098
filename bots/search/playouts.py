"""Many random games from one position, for the benchmark and for rollouts."""

from potion_ai.engine.chance import local_chance, seed_chance
from potion_ai.engine.compiler.jit import Ints, long_entry
from potion_ai.engine.compiler.structs import clone
from potion_ai.engine.legal import play_out
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import as_state
from potion_ai.engine.turn import leaders, play


@long_entry
def play_outs(position: bytes, rules: PackedRules, games: int, seed: int) -> tuple[int, int]:
    """Returns the moves played in all, and the games that the first seat won alone."""
    chance = local_chance()
    seed_chance(chance, seed, ~seed)
    moves = wins = 0
    for _ in range(games):
        state = clone(as_state(position))
        moves += play_out(state, rules, chance)
        wins += leaders(state, rules) == 1
    return moves, wins


@long_entry
def playout_winners(
    position: bytes, rules: PackedRules, first_move: int, streams: Ints, winners: Ints
) -> None:
    """A game for each two streams. It starts with `first_move`, unless that is negative."""
    chance = local_chance()
    for game in range(len(winners)):
        state = clone(as_state(position))
        seed_chance(chance, streams[2 * game], streams[2 * game + 1])
        if first_move >= 0:
            play(state, rules, chance, first_move)
        play_out(state, rules, chance)
        winners[game] = leaders(state, rules)
