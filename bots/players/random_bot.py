"""The bot that plays each legal move equally often."""

from bots.players.compiled import CompiledBot
from bots.search.player import Player
from bots.search.twister import below
from potion_ai.engine.bits import word
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.legal import list_moves, local_moves
from potion_ai.players import Candidate
from potion_ai.position import Position


@entry
def think_at_random(player: Player) -> int:
    listed = local_moves()
    list_moves(player.position, player.search.rules, listed)
    return word(listed.moves[below(player.dice, listed.size)])


class RandomBot(CompiledBot):
    def __init__(self, seed: int) -> None:
        super().__init__(think_at_random, has_dice=1)
        self.new_game(seed)

    def seeds_from(self, seed: int) -> tuple[int, int, int]:
        return seed % 2**63, 0, 0

    def candidates(self, position: Position) -> list[Candidate]:
        even = 1 / position.rules.players
        return [Candidate(move, even, line=(move,)) for move in position.legal_moves()]
