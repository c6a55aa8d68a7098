"""Mangled files and fields for every reader, under a cap on memory and time.

    python benchmarks/fuzz_parsers.py [--tries 2000] [--seed 0]

A reader may read its input or refuse it with an `InputError`. Anything else is a fault, and its
input is kept. Some changes repeat a piece very many times, to find work that grows too fast.
Needs Linux.
"""

import argparse
import random
import resource
import signal
import sys
import tempfile
import time
from pathlib import Path

from bots import create_bot
from potion_ai import Game, InputError, Move, Position, Rules
from potion_ai.records import GameRecord
from potion_ai.records.decisions import read_decisions
from potion_ai.rules.deck_file import read_deck
from potion_ai.rules.decks import read_deck_table
from potion_ai.support.files.folders import seeds_folder
from potion_ai.text_format.reader import parse_games
from potion_ai.text_format.writer import write_game
from tournaments.planning.plan_file import read_plan_file
from tournaments.planning.suites import load_openings

SECONDS, MEMORY, LONGEST = 5, 2 << 30, 900_000
PIECES = [
    *"\n\r\t ,;\"'\\[]{}()=#>:-.0۹٣“”–\u00a0\u200f\ufeff\0",
    "\n> ",
    "\n\n",
    "9" * 30,
    "1e999",
]
REPEATS = [1] * 40 + [2, 2, 50, 50, 5000, LONGEST]
TABLE = "My deck\nName;Red;Blue;Points;Stars\n" + '"Tonic; red";3;;2;1\nDraught;4;2;5;\n' * 10


def readers():
    """By name: a file's suffix or none for a field, a sound input, and the reader."""
    game, bot = Game(seed=1), create_bot("greedy")
    while not game.position.is_over:
        game.play(bot.choose(game.position))
    text = write_game(GameRecord.of(game, ["Sara", "greedy"]))
    quoted = "\nLook:\n" + "".join(f"> {line}\n" for line in text.splitlines())

    def seed(name, lines=40):
        return "".join((seeds_folder() / name).read_text("utf-8").splitlines(True)[:lines])

    return {
        "text game": ("", text, parse_games),
        "quoted games": ("", quoted * 2, parse_games),
        "position": ("", str(game.start), Position.parse),
        "move": ("", "end:RGBY:12,3", Move.parse),
        "deck table": (".csv", TABLE, read_deck_table),
        "deck": (".toml", seed("decks/standard.toml"), read_deck),
        "rules": (".toml", seed("rules/fair.toml"), Rules.load),
        "tournament": (".toml", seed("tournaments/overnight.toml"), read_plan_file),
        "openings": (".txt", seed("openings/even-2.txt", 9), lambda at: load_openings(at, Rules())),
        "puzzles": (".jsonl", seed("puzzles/rated.jsonl", 4), read_decisions),
    }


def mangled(text, dice):
    for _ in range(dice.randint(1, 4)):
        at, other = dice.randrange(len(text) + 1), dice.randrange(len(text) + 1)
        piece = dice.choice(
            [dice.choice(PIECES), text[other : other + dice.choice([1, 3, 20, 200])]]
        )
        times = min(dice.choice(REPEATS), LONGEST // max(len(piece.encode()), 1))
        text = text[:at] + piece * times + text[at + dice.choice([0, 0, 1, 5, 100]) :]
    return text


def too_slow(*_):
    raise SystemExit(f"over {SECONDS} s")  # which no reader catches


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tries", type=int, default=2000, help="for each reader")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    kinds, folder, faults = readers(), Path(tempfile.mkdtemp()), 0
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, too_slow)
    for name, (suffix, sound, read) in kinds.items():
        dice, file, refused, slowest = random.Random(options.seed), folder / f"in{suffix}", 0, 0
        for number in range(options.tries):
            text = mangled(sound, dice) if number else sound
            file.write_bytes(text.encode())
            began = time.process_time()
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            try:
                read(file if suffix else text)
            except (Exception, SystemExit) as error:
                if isinstance(error, InputError) and number:
                    refused += 1
                else:
                    faults += 1
                    kept = file.rename(folder / f"{faults}{suffix}")
                    print(f"{name}: {error!r:.200}, in {kept}")
            signal.setitimer(signal.ITIMER_PROF, 0)
            slowest = max(slowest, time.process_time() - began)
        print(
            f"{name:14} {refused:,} of {options.tries:,} refused; slowest {slowest:.2f} s",
            flush=True,
        )
    sys.exit(f"{faults} faults" if faults else 0)


if __name__ == "__main__":
    main()
