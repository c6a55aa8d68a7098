"""What the seat to move can do in its turn."""

from potion_ai.engine.bits import count, lowest, without_lowest
from potion_ai.engine.compiler.jit import routine
from potion_ai.engine.compiler.structs import clone
from potion_ai.engine.legal import list_moves, local_moves
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import OVER, TAKE, Cards, State
from potion_ai.engine.turn import brew, brewable, leaders, take

# A win is encoded as one number in base DIGIT, with a digit for each card that it brews.
# So the smallest number is the win with the fewest brews.
DIGIT = 128
NO_WIN = 1 << 62
_BREWS_TO_A_WIN = 3  # the most brews that are tried in one turn


@routine
def threats(state: State, rules: PackedRules) -> tuple[int, Cards, int]:
    """Over all takes: the most explosions, the cards that can then be brewed, the shortest win."""
    if state.phase != TAKE:
        return 0, brewable(state, rules), _shortest_win(state, rules, _BREWS_TO_A_WIN, 0)
    listed = local_moves()
    list_moves(state, rules, listed)
    most, cards, win = 0, 0, NO_WIN
    for index in range(listed.size):
        taken = clone(state)
        take(taken, rules, listed.moves[index])
        most = max(most, taken.markers[state.mover] - state.markers[state.mover])
        cards |= brewable(taken, rules)
        win = min(win, _shortest_win(taken, rules, _BREWS_TO_A_WIN, 0))
    return most, cards, win


@routine
def _shortest_win(state: State, rules: PackedRules, brews: int, so_far: int) -> int:
    if count(state.brewed[state.mover]) + brews < rules.potions_to_end:
        return NO_WIN
    win, cards = NO_WIN, brewable(state, rules)
    while cards:
        after, line = clone(state), so_far * DIGIT + lowest(cards) + 1
        brew(after, rules, lowest(cards))
        if after.phase != OVER:
            win = min(win, _shortest_win(after, rules, brews - 1, line))
        elif leaders(after, rules) == 1 << state.mover:
            return line
        cards = without_lowest(cards)
    return win
