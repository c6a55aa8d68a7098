"""Keeping a screen up with a file that other programs write to."""

import time
from collections.abc import Callable
from typing import Any

from textual.screen import Screen

PERIOD = 1.0  # seconds
_MOST_OF_THE_TIME = 0.02


def follow(screen: Screen[Any], catch_up: Callable[[], object]) -> None:
    """Call `catch_up` now and then while `screen` is on top: the slower it is, the less often."""

    def tick() -> None:
        began = time.monotonic()
        if screen.is_active:
            catch_up()
        screen.set_timer(max(PERIOD, (time.monotonic() - began) / _MOST_OF_THE_TIME), tick)

    screen.set_timer(PERIOD, tick)
