"""The message in a terminal that is too small."""

from textual.widgets import Static

SMALLEST = (80, 24)


class TooSmall(Static):
    """Covers a screen while the terminal is too small for it."""

    def fit(self, width: int, height: int) -> None:
        self.display = width < SMALLEST[0] or height < SMALLEST[1]
        self.update(
            f"[b]The terminal is too small[/]\nIt is {width}×{height}; "
            f"please make it {SMALLEST[0]}×{SMALLEST[1]}.\n[$text-muted]Ctrl+Q quits."
        )
