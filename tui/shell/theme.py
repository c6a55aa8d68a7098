"""The app's colours. Stylesheets use the theme's variables, and painted widgets these names."""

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
