"""The best way to finish the turn in hand. No draw happens in a turn, so this needs no samples."""

from bots.evaluation.evaluate import evaluate
from bots.evaluation.plug import COLLECT, flush
from bots.evaluation.values import Values, shares
from bots.search.choices import list_choices
from bots.search.context import Search, spend, use_sample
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
    """Whether only last turns follow an `end`. They brew from the hand, so its draw is idle."""
    if state.phase != BREW:
        return True
    return count(state.deck) == cards_due(state, rules) or total(state.showing + state.bag) == 0


@routine
def cards_to_try(state: State, search: Search, orders: int) -> Cards:
    """The cards that can be brewed; if there are more than `orders`, the richest of them."""
    rules = search.rules
    cards = brewable(state, rules)
    while count(cards) > max(orders, 1):
        poorest, rest = lowest(cards), cards
        while rest:
            if rules.points[lowest(rest)] < rules.points[poorest]:
                poorest = lowest(rest)
            rest = without_lowest(rest)
        cards ^= 1 << poorest
        search.guesses += 1
    return cards


@routine
def finish_turn(state: State, search: Search, orders: int) -> Values:
    """The values after the mover's best brews and `end`. A final round is played to its result."""
    rules = search.rules
    if state.phase == OVER:
        return shares(leaders(state, rules))
    spend(search)
    cards = cards_to_try(state, search, orders)
    orders_left = orders // max(count(cards), 1)
    if is_last_full_turn(state, rules):
        after = clone(state)
        use_sample(search, state, 0)
        play(after, rules, search.chance, END_MOVE)
        best = finish_turn(after, search, orders_left)
    else:
        search.guesses += 1
        best = evaluate(state, rules, search.evaluation)
    best_move = END_MOVE
    while cards and not (search.overdue and best_move != END_MOVE):
        after = clone(state)
        brew(after, rules, lowest(cards))
        values = finish_turn(after, search, orders_left)
        # With the result settled either way, a potion is better than none, unless it loses at once.
        is_level = values[state.mover] == best[state.mover] and values[state.mover] > 0
        if values[state.mover] > best[state.mover] or (is_level and best_move == END_MOVE):
            best, best_move = values, BREW_MOVE + lowest(cards)
        cards = without_lowest(cards)
    search.best_move = best_move
    return best


@routine
def turn_value(state: State, search: Search, move: int) -> Values:
    """The values of the best whole turn that starts with `move`; nothing once that is overdue."""
    rules = search.rules
    if search.overdue:
        return 0.0, 0.0, 0.0, 0.0
    if move == END_MOVE and not is_last_full_turn(state, rules):
        search.guesses += 1
        return evaluate(state, rules, search.evaluation)
    after = clone(state)
    if move < BREW_MOVE:
        take(after, rules, move)
        if not brewable(after, rules) and not is_last_full_turn(after, rules):  # as most turns are
            spend(search)
            search.guesses += 1
            return evaluate(after, rules, search.evaluation)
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
def collect_turns(state: State, search: Search) -> None:
    """Let an evaluator that works in batches see at once all that `best_turn` will ask it."""
    if search.evaluation.plug.works_in_batches:
        _collect_turns(state, search)


@routine
def _collect_turns(state: State, search: Search) -> None:
    plug, work, guesses = search.evaluation.plug, search.work, search.guesses
    plug.task = COLLECT
    if state.phase == TAKE:
        evaluate(state, search.rules, search.evaluation)
    best_turn(state, search)
    flush(plug)
    search.work, search.guesses, search.next_look = work, guesses, 0  # it may have taken its time
