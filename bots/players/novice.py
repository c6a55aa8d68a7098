"""A bot with a beginner's habits, for the app's lowest levels."""

from bots.players.compiled import CompiledBot
from bots.players.greedy import Greedy
from bots.search.player import CHOOSE, Player, player_at
from bots.search.twister import below, uniform
from potion_ai.engine.bits import lowest, without_lowest, word
from potion_ai.engine.compiler.addresses import call_at
from potion_ai.engine.compiler.jit import kernel, long_entry, routine
from potion_ai.engine.compiler.structs import assign
from potion_ai.engine.constants import BREW_MOVE, END_MOVE
from potion_ai.engine.legal import Moves, list_moves, local_moves
from potion_ai.engine.marbles import colour_of, lacking, lane, marble_at, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import TAKE, Cards, State
from potion_ai.players import Candidate
from potion_ai.position import Position

_UNWANTED = 1 << 20


@long_entry
def think_as_a_novice(player: Player) -> int:
    state, rules = player.position, player.search.rules
    if uniform(player.dice) < player.care:
        greedy = player_at(player.helper)
        assign(greedy.position, state)
        greedy.task = CHOOSE
        return call_at(greedy.entry, greedy)
    listed = local_moves()
    list_moves(state, rules, listed)
    _shuffle(player, listed)  # among moves that look alike to it
    best, most = END_MOVE, -2 * _UNWANTED
    for index in range(listed.size):
        appeal = _appeal(state, rules, listed.moves[index])
        if appeal > most:
            best, most = word(listed.moves[index]), appeal
    return best


@routine
def _shuffle(player: Player, listed: Moves) -> None:
    """As `random.shuffle` would the moves in the order of their numbers."""
    moves = listed.moves
    for index in range(1, listed.size):
        place = index
        while place and moves[place - 1] > moves[place]:
            moves[place - 1], moves[place] = moves[place], moves[place - 1]
            place -= 1
    for index in range(listed.size - 1, 0, -1):
        other = below(player.dice, index + 1)
        moves[index], moves[other] = moves[other], moves[index]


@routine
def _appeal(state: State, rules: PackedRules, move: int) -> int:
    """A brew's points; for a take, how near the nearest card is that lacks its colour."""
    if state.phase != TAKE:
        return -1 if move == END_MOVE else rules.points[move - BREW_MOVE]
    colour = colour_of(marble_at(state.tracks[move >> 11], move >> 7 & 15))
    in_hand = _distance(state, rules, state.hands[state.mover], colour, 0)
    return -min(in_hand, _distance(state, rules, state.market, colour, 64))


@kernel
def _distance(state: State, rules: PackedRules, cards: Cards, colour: int, rank: int) -> int:
    """Ties go to the card that is listed first, and then to the first colour."""
    nearest = _UNWANTED
    while cards:
        missing = lacking(rules.needs[lowest(cards)], state.cauldrons[state.mover])
        if lane(missing, colour):
            nearest = min(nearest, total(missing) << 10 | rank + lowest(cards) << 3 | colour)
        cards = without_lowest(cards)
    return nearest


class Novice(CompiledBot):
    """Chases its nearest card, overlooks explosions, and brews whatever it can at once.

    In a share `care` of its decisions it stops to think, and plays as `greedy` does.
    """

    def __init__(self, seed: int, care: float = 0.0) -> None:
        super().__init__(think_as_a_novice, has_dice=1, care=care)
        self._greedy = Greedy(seed)
        self._consult(self._greedy)
        self.new_game(seed)

    def seeds_from(self, seed: int) -> tuple[int, int, int]:
        return seed % 2**63, 0, 0

    def candidates(self, position: Position) -> list[Candidate]:
        with self._lock:  # its own choices consult the same bot
            return self._greedy.candidates(position)
