"""Finding the best way to finish the current turn. A turn has no draws, so it needs no samples."""

from bots.evaluation.static_eval import COLLECT, flush_batch, static_eval
from bots.evaluation.values import ZEROS, Values, shares
from bots.search.choices import list_choices
from bots.search.context import Search, count_position, use_sample
from potion_ai.engine.bits import count, lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import clone
from potion_ai.engine.constants import BREW_MOVE, END_MOVE
from potion_ai.engine.legal import local_moves
from potion_ai.engine.marbles import total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import BREW, OVER, TAKE, Cards, State
from potion_ai.engine.turn import brew, brewable, cards_due, leaders, play, take


@kernel
def is_last_full_turn(state: State, rules: PackedRules) -> bool:
    """True if only the final round follows an `end`. Then the draw does not matter.

    In the final round the players brew only from their hands.
    """
    if state.phase != BREW:
        return True
    return count(state.deck) == cards_due(state, rules) or total(state.showing + state.bag) == 0


@routine
def cards_to_try(state: State, search: Search, orders: int) -> Cards:
    """The cards that can be brewed, limited to the `orders` cards with the most points."""
    rules = search.rules
    cards = brewable(state, rules)
    while count(cards) > max(orders, 1):
        poorest, rest = lowest(cards), cards
        while rest:
            if rules.points[lowest(rest)] < rules.points[poorest]:
                poorest = lowest(rest)
            rest = without_lowest(rest)
        cards ^= 1 << poorest
        search.estimates += 1
    return cards


@routine
def finish_turn(state: State, search: Search, orders: int) -> Values:
    """The values after the mover's best brews and `end`. A final round is played to its result."""
    rules = search.rules
    if state.phase == OVER:
        return shares(leaders(state, rules))
    count_position(search)
    cards = cards_to_try(state, search, orders)
    orders_left = orders // max(count(cards), 1)
    if is_last_full_turn(state, rules):
        after = clone(state)
        use_sample(search, state, 0)
        play(after, rules, search.chance, END_MOVE)
        best = finish_turn(after, search, orders_left)
    else:
        search.estimates += 1
        best = static_eval(state, rules, search.evaluation)
    best_move = END_MOVE
    while cards and not (search.overdue and best_move != END_MOVE):
        after = clone(state)
        brew(after, rules, lowest(cards))
        values = finish_turn(after, search, orders_left)
        # On equal values, prefer brewing to ending the turn, unless the game is lost.
        is_tied = values[state.mover] == best[state.mover] and values[state.mover] > 0
        if values[state.mover] > best[state.mover] or (is_tied and best_move == END_MOVE):
            best, best_move = values, BREW_MOVE + lowest(cards)
        cards = without_lowest(cards)
    search.best_move = best_move
    return best


@routine
def turn_value(state: State, search: Search, move: int) -> Values:
    """The values of the best whole turn that starts with `move`, or zeros if time is up."""
    rules = search.rules
    if search.overdue:
        return ZEROS
    if move == END_MOVE and not is_last_full_turn(state, rules):
        search.estimates += 1
        return static_eval(state, rules, search.evaluation)
    after = clone(state)
    if move < BREW_MOVE:
        take(after, rules, move)
        if not brewable(after, rules) and not is_last_full_turn(after, rules):  # the usual case
            count_position(search)
            search.estimates += 1
            return static_eval(after, rules, search.evaluation)
    else:
        if move == END_MOVE:
            use_sample(search, state, 0)
        play(after, rules, search.chance, move)
    return finish_turn(after, search, search.orders)


@routine
def best_turn(state: State, search: Search) -> Values:
    """The values after the best whole turn, whose first move is left in `search.best_move`."""
    if state.phase != TAKE:
        return finish_turn(state, search, search.orders)
    listed = local_moves()
    list_choices(state, search.rules, listed)
    best, best_move = shares(1), END_MOVE
    for index in range(listed.size):
        values = turn_value(state, search, listed.moves[index])
        if index == 0 or values[state.mover] > best[state.mover]:
            best, best_move = values, listed.moves[index]
    search.best_move = best_move
    return best


@kernel
def prefetch_turns(state: State, search: Search) -> None:
    """Send a batched custom evaluator, in one batch, every position that `best_turn` needs."""
    if search.evaluation.hook.works_in_batches:
        _prefetch_turns(state, search)


@routine
def _prefetch_turns(state: State, search: Search) -> None:
    hook, work, estimates = search.evaluation.hook, search.work, search.estimates
    hook.task = COLLECT
    if state.phase == TAKE:
        static_eval(state, search.rules, search.evaluation)
    best_turn(state, search)
    flush_batch(hook)
    # The evaluator may have been slow, so read the clock at the next position.
    search.work, search.estimates, search.next_clock_check = work, estimates, 0
