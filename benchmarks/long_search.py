"""The memory of a process during one long search.

python benchmarks/long_search.py [SPEC]
"""

import sys
import threading
import time

import psutil

from bots import create_bot
from potion_ai import Game

if __name__ == "__main__":
    bot = create_bot(sys.argv[1] if sys.argv[1:] else "champion:ms=600000", seed=1)
    search = threading.Thread(target=bot.choose, args=[Game(seed=1).position])
    start = time.monotonic()
    search.start()
    while True:
        megabytes = psutil.Process().memory_info().rss / 1e6
        clock = f"{time.monotonic() - start:4.0f} s ({time.process_time():3.0f} s of CPU)"
        print(f"{clock}  {megabytes:4.0f} MB  {bot.work:,} positions", flush=True)
        if not search.is_alive():
            break
        search.join(60)
