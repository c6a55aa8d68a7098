"""Add decisions to a labelled set until it has the given size. A stopped run resumes."""

import argparse
import functools

from benchmarks import labelled_set
from benchmarks.parts import on_all_cores
from bots.kernels import prepare

SAVE_EVERY = 24  # decisions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=list(labelled_set.TABLES))
    parser.add_argument("size", type=int)
    name, size = (arguments := parser.parse_args()).name, arguments.size
    prepare()
    decisions = labelled_set.load(name)
    label = functools.partial(labelled_set.new_decision, name)
    for halves in on_all_cores(label, range(len(decisions), size)):
        decisions.append(halves)
        if len(decisions) % SAVE_EVERY == 0 or len(decisions) == size:
            labelled_set.save(name, decisions)


if __name__ == "__main__":
    main()
