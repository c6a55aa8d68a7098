"""A bot with a beginner's habits, for the app's lowest levels."""

from bots.players.compiled import CompiledBot
from bots.players.greedy import Greedy
from bots.search.player import CHOOSE, Player, player_at
from potion_ai.engine.bits import lowest, without_lowest, word
from potion_ai.engine.chance import random_below
from potion_ai.engine.compiler.addresses import call_at
from potion_ai.engine.compiler.jit import kernel, long_entry, routine
from potion_ai.engine.compiler.structs import assign
from potion_ai.engine.constants import BREW_MOVE, END_MOVE
from potion_ai.engine.legal import list_moves, local_moves
from potion_ai.engine.marbles import colour_of, lacking, lane, marble_at, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import TAKE, Cards, State
from potion_ai.moves import Candidate
from potion_ai.position import Position

_UNWANTED = 1 << 20
_CARE_STEPS = 1 << 30


@long_entry
def novice_entry(player: Player) -> int:
    state, rules, chance = player.position, player.search.rules, player.search.chance
    if random_below(chance, _CARE_STEPS) < player.care * _CARE_STEPS:
        greedy = player_at(player.helper)
        assign(greedy.position, state)
        greedy.task = CHOOSE
        return call_at(greedy.entry, greedy)
    listed = local_moves()
    list_moves(state, rules, listed)
    best, most, ties = END_MOVE, -2 * _UNWANTED, 0
    for index in range(listed.size):
        appeal = _appeal(state, rules, listed.moves[index])
        if appeal > most:
            most, ties = appeal, 0
        if appeal == most:
            ties += 1
            if random_below(chance, ties) == 0:  # each of the best moves is equally likely
                best = word(listed.moves[index])
    return best


@routine
def _appeal(state: State, rules: PackedRules, move: int) -> int:
    """Score a move: a brew by its points, a take by the nearest card that lacks its colour."""
    if state.phase != TAKE:
        return -1 if move == END_MOVE else rules.points[move - BREW_MOVE]
    colour = colour_of(marble_at(state.tracks[move >> 11], move >> 7 & 15))
    in_hand = _distance(state, rules, state.hands[state.mover], colour, 0)
    return -min(in_hand, _distance(state, rules, state.market, colour, 64))


@kernel
def _distance(state: State, rules: PackedRules, cards: Cards, colour: int, rank: int) -> int:
    """The fewest marbles missing for a card that lacks `colour`, with tie-breaks in low bits.

    Ties go to the card that is listed first, and then to the first colour.
    """
    nearest = _UNWANTED
    while cards:
        missing = lacking(rules.needs[lowest(cards)], state.cauldrons[state.mover])
        if lane(missing, colour):
            nearest = min(nearest, total(missing) << 10 | rank + lowest(cards) << 3 | colour)
        cards = without_lowest(cards)
    return nearest


class Novice(CompiledBot):
    """Collects marbles for its nearest card, overlooks explosions, and brews as soon as it can.

    In the share `care` of its decisions it plays as `greedy` does.
    """

    def __init__(self, seed: int, care: float = 0.0) -> None:
        super().__init__(novice_entry, care=care)
        self._greedy = Greedy(seed)
        self._use_helper(self._greedy)
        self.new_game(seed)

    def candidates(self, position: Position) -> list[Candidate]:
        with self.lock:  # `choose` uses the same greedy bot
            return self._greedy.candidates(position)
