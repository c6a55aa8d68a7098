"""A thread that checks on bots regularly, with a clock that skips suspensions of the machine."""

import threading
import time
import weakref
from typing import Protocol

TICK = 0.05
# A longer gap between two readings of the clock means that the machine was suspended.
_SUSPENSION_SECONDS = 0.3


class Watched(Protocol):
    def inspect(self) -> None: ...


class Watchdog:
    def __init__(self) -> None:
        self._woke_at = -1.0  # by time.monotonic(), when the latest suspension ended
        self._watched: weakref.WeakSet[Watched] = weakref.WeakSet()
        self._lock = threading.Lock()
        self._is_running = False
        self._last, self._awake = time.monotonic(), 0.0

    def watch(self, item: Watched) -> None:
        """Call `item.inspect` every tick, for as long as the item exists."""
        with self._lock:
            self._watched.add(item)
            if not self._is_running:
                self._is_running, self._last = True, time.monotonic()
                threading.Thread(target=self._run, name="potion-watchdog", daemon=True).start()

    def awake_seconds(self) -> float:
        """A clock that skips the time for which the machine was suspended."""
        with self._lock:
            now = time.monotonic()
            if now - self._last > _SUSPENSION_SECONDS:
                self._woke_at = now
                self._awake += TICK  # so that time still passes on a machine that always stalls
            else:
                self._awake += now - self._last
            self._last = now
            return self._awake

    def was_suspended_since(self, moment: float) -> bool:
        self.awake_seconds()
        return self._woke_at > moment

    def _run(self) -> None:
        while self._inspect_all():
            time.sleep(TICK)

    def _inspect_all(self) -> bool:
        self.awake_seconds()
        with self._lock:
            watched = list(self._watched)
            self._is_running = bool(watched)
        for item in watched:
            item.inspect()
        return bool(watched)


watchdog = Watchdog()
