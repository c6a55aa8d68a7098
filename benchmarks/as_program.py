"""A built-in bot as a program, so that another release's bot can enter a tournament.

That release's Python runs this file, with the bot's spec as the argument. It plays the standard
rules, with any number of players.
"""

import sys

from bots import create_bot
from potion_ai import Game, Position

if __name__ == "__main__":
    bot, position = create_bot(sys.argv[1], 0), Game(seed=0).position
    bot.choose(position)  # so that no move waits for the compiler
    for line in sys.stdin:
        word, _, rest = line.strip().partition(" ")
        if word == "potion":
            print("ready", flush=True)
        elif word == "position":
            position = Position.parse(rest)
        elif word == "go":
            print(bot.choose(position), flush=True)
