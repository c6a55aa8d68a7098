"""How many games to hand out at once: enough never to wait, too few to end a run late."""

_MOST = 2048


class Pace:
    def __init__(self, seconds: float) -> None:
        self.batch = 1
        self._target = seconds
        self._games = self._seconds = 0.0

    def count(self, games: float, seconds: float) -> None:
        """One worker has played so many games in so many seconds."""
        self._games += games
        self._seconds += seconds
        if self._games >= self.batch or self._seconds >= self._target:
            fitting = int(self._games * self._target / max(self._seconds, 1e-6))
            self.batch = max(1, min(fitting, 4 * self.batch, _MOST))
            self._games = self._seconds = 0.0
