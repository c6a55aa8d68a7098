"""The file that `potion openings` writes: a suite, a description, and a checksum."""

import re

from potion_ai import Rules
from potion_ai.records.public import public_name
from potion_ai.support.files.outputs import Checksum
from tournaments.openings.selection import Suite
from tournaments.planning.suites import format_openings
from tournaments.reports.formatting import with_margin

_WITHOUT_CHECKSUM = re.compile(
    r"# potion openings 1\n# ([\d,]+) even openings .*\n# Wins by .*\n# From .*\n((?:[^#\n]+\n)+)"
)


def _is_unedited(text: str) -> bool:
    """Whether a suite without a checksum is unedited, judging by its layout and its count."""
    found = _WITHOUT_CHECKSUM.fullmatch(text)
    return found is not None and found[1] == f"{len(found[2].splitlines()):,}"


OPENINGS = Checksum("opening suite", _is_unedited)


def describe_suite(suite: Suite, rules: Rules, bot: str, games: int, seed: int) -> str:
    """How the suite was made, and how even its openings are."""
    return (
        f"{len(suite.openings):,} even openings for {rules}: "
        f"--bot {public_name(bot)} --games {games} --seed {seed}\n"
        f"Wins by seat, as dealt: {', '.join(map(with_margin, suite.seats_as_dealt))}\n"
        f"From these, in fresh games: {', '.join(map(with_margin, suite.seats))}"
    )


def format_suite(suite: Suite, description: str) -> str:
    return OPENINGS.fill_in(format_openings(suite.openings, f"{OPENINGS.blank}\n{description}"))
