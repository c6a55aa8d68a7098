"""Bots with a planted habit, for proving that profiles find habits and invent none.

Each plays the move that a sound bot ranks highest among those that its habit allows.
"""

from bots import create_bot
from potion_ai import Game, Rules
from potion_ai.records import GameRecord, RecordWriter, encode_game


def any_move(position, move):
    return True


def shuns_market(position, move):
    return move.card not in position.market


def takes_red(position, move):
    return move.kind != "take" or position.tracks[move.spots[0].track][move.spots[0].place] == "R"


def brews_at_once(position, move):
    """Whatever the score, so it ends the game even while behind."""
    if move.kind == "take":
        return len(position.after(move).legal_moves()) > 1
    return move.kind == "brew"


def brews_dear_cards(position, move):
    """It banks points early, which is what leaves a hasty opponent behind."""
    points = position.rules.card(move.card).points if move.card else 0
    return points >= 5


def ignores_explosions(position, move):
    return not position.explosions(move)


def empties_tracks(position, move):
    return move.kind != "take" or position.after(move).draws_due()[0] > 0


def spends_whites(position, move):
    return move.card is not None and bool(position.missing(move.card))


def brews_whatever_it_can(position, move):
    """Short of ending the game, and without whites."""
    return move.card and not position.missing(move.card) and not position.after(move).is_over


def never_finishes(position, move):
    """While the deck and the tracks last."""
    return not (move.card and position.phase == "brew" and position.after(move).is_over)


# By name: which moves it prefers, and the cause that should top its profile.
FLAWS = {
    "homebody": (shuns_market, "market"),
    "gentle": (ignores_explosions, "explosions"),
    "sweeper": (empties_tracks, "refill"),
    "spender": (spends_whites, "whites"),
    "hasty": (brews_whatever_it_can, "early_brew"),
    "dawdler": (never_finishes, "missed_win"),
}
# By name: which moves it prefers, and the weakness that a profile should report.
HABITS = {
    "sound": (any_move, None),
    "banker": (brews_dear_cards, None),
    "homebody": (shuns_market, "ignores_market"),
    "hoarder": (takes_red, "hoards_red"),
    "rusher": (brews_at_once, "ends_while_behind"),
}


class Planted:
    def __init__(self, name, base, seed):
        self.prefers = (HABITS | FLAWS)[name][0]
        self.base = create_bot(base, seed=seed)

    def choose(self, position):
        ranked = [candidate.move for candidate in self.base.candidates(position)]
        return next((move for move in ranked if self.prefers(position, move)), ranked[0])


def play_table(path, names, deals, base="greedy", first_seed=0, **house_rules):
    """Write the games of `deals` deals, each played from every seat, to a record file."""
    rules = Rules(players=len(names), **house_rules)
    with RecordWriter(path, rules) as writer:
        for deal in range(first_seed, first_seed + deals):
            for slot in range(len(names)):
                seated = names[slot:] + names[:slot]
                bots = [Planted(name, base, deal) for name in seated]
                game = Game(rules, seed=deal)
                while not game.position.is_over:
                    game.play(bots[game.position.mover].choose(game.position))
                tags = {"deal": deal, "slot": slot}
                game_id = f"{deal:012x}{slot:04x}"
                writer.append(encode_game(GameRecord.of(game, seated, id=game_id, tags=tags)))
