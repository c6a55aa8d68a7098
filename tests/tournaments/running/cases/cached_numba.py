from numba import njit


@njit(cache=True)
def pick(n):
    return n // 2


class Bot:
    def choose(self, position):
        moves = position.legal_moves()
        return moves[pick(len(moves))]
