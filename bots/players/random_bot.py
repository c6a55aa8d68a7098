"""The bot that plays each legal move equally often."""

from bots.players.compiled import CompiledBot
from bots.search.player import Player
from potion_ai.engine.bits import word
from potion_ai.engine.chance import random_below
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.legal import list_moves, local_moves
from potion_ai.moves import Candidate
from potion_ai.position import Position


@entry
def random_entry(player: Player) -> int:
    listed = local_moves()
    list_moves(player.position, player.search.rules, listed)
    return word(listed.moves[random_below(player.search.chance, listed.size)])


class RandomBot(CompiledBot):
    def __init__(self, seed: int) -> None:
        super().__init__(random_entry)
        self.new_game(seed)

    def candidates(self, position: Position) -> list[Candidate]:
        even = 1 / position.rules.players
        return [Candidate(move, even, line=(move,)) for move in position.legal_moves()]
