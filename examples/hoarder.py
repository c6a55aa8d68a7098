"""A whole bot. Try it: potion check-bot examples/hoarder.py:Hoarder"""


class Hoarder:
    """Brews its best card whenever it can, and takes what brings the most marbles."""

    def choose(self, position):
        def worth(move):
            if move.kind == "brew":
                return 1 + position.rules.card(move.card).points
            return len(position.explosions(move))

        return max(position.legal_moves(), key=worth)
