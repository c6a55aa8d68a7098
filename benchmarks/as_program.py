"""A built-in bot as a program, so that another installation's can enter a tournament here.

potion tournament champion:ms=10 "old=exec:RELEASE/bin/python as_program.py champion:ms=10"

It plays the standard rules, at any number of players.
"""

import sys

from bots import create_bot
from potion_ai import Game, Position

bot = create_bot(sys.argv[1], 0)
bot.choose(Game(seed=0).position)  # so that no move waits for the compiler
for line in sys.stdin:
    word, _, rest = line.strip().partition(" ")
    if word == "potion":
        print("ready", flush=True)
    elif word == "position":
        position = Position.parse(rest)
    elif word == "go":
        print(bot.choose(position), flush=True)
