"""A script's own function on every core. The product's pool takes only importable ones."""

import multiprocessing

from bots.kernels import prepare
from bots.processes.cores import usable_cores


def on_all_cores(function, items):
    prepare()
    with multiprocessing.Pool(usable_cores()) as pool:
        yield from pool.imap(function, items)
