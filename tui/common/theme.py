"""The app's colours. Stylesheets use the theme's variables; painting code uses these constants."""

from rich.color import parse_rgb_hex
from rich.terminal_theme import TerminalTheme
from textual.theme import Theme

BACKGROUND = "#16141f"
SURFACE = "#1f1c2c"
PANEL = "#2b2740"
LINE = "#4a4468"
MUTED = "#9a94b8"
TEXT = "#e9e6f5"
PRIMARY = "#b79cff"
ACCENT = "#ffcf70"
GOOD = "#6fdc9b"
WARNING = "#ffa657"
BAD = "#ff7085"
CYAN = "#5fd7d7"

MARBLES = {
    "R": "#ff5f6d",
    "B": "#58a6ff",
    "G": "#4cd183",
    "Y": "#f7d548",
    "P": "#c77dff",
    "W": "#f4f2fa",
}

THEME = Theme(
    name="potion",
    primary=PRIMARY,
    secondary=MARBLES["B"],
    accent=ACCENT,
    success=GOOD,
    warning=WARNING,
    error=BAD,
    foreground=TEXT,
    background=BACKGROUND,
    surface=SURFACE,
    panel=PANEL,
    variables={
        "border-blurred": LINE,
        "text-muted": MUTED,
        "footer-background": SURFACE,
        "block-cursor-foreground": BACKGROUND,
        "button-color-foreground": BACKGROUND,
        "scrollbar": LINE,
        "scrollbar-background": BACKGROUND,
    },
)

# What Rich's named colours, such as "red" in a report's table, look like inside the app.
_background, _foreground, *_named = (
    parse_rgb_hex(colour[1:])
    for colour in (BACKGROUND, TEXT, PANEL, BAD, GOOD, ACCENT, MARBLES["B"], PRIMARY, CYAN, TEXT)
)
NAMED_COLOURS = TerminalTheme(_background, _foreground, list(_named))
