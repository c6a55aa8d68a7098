import random

import dicer_taste


class Dicer:
    def choose(self, position):
        return random.choice(dicer_taste.liked(position.legal_moves()))
