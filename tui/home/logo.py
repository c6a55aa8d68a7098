"""The name in lights."""

from rich.text import Text

from tui.common import theme

_LETTERS = {
    "P": ("█▀▀▀▄", "█▄▄▄▀", "█    "),
    "O": ("▄▀▀▀▄", "█   █", "▀▄▄▄▀"),
    "T": ("▀▀█▀▀", "  █  ", "  █  "),
    "I": ("▀█▀", " █ ", "▄█▄"),
    "N": ("█▄  █", "█ ▀▄█", "█   █"),
    "A": ("▄▀▀▀▄", "█▄▄▄█", "█   █"),
    " ": (" ", " ", " "),
}


def logo() -> Text:
    """A letter in each marble's colour."""
    colours = [*map(theme.MARBLES.get, "RYGBPR"), *[theme.TEXT] * 3]
    rows = (
        Text(" ").join(
            Text(_LETTERS[letter][row], str(colour))
            for letter, colour in zip("POTION AI", colours, strict=True)
        )
        for row in range(3)
    )
    return Text("\n").join(rows)
