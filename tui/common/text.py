"""Text helpers for all screens, and the help card."""

from rich.cells import cell_len, set_cell_size
from textual.content import Content

from potion_ai.support.display_text import printable

# The summary of the rules, in Textual's markup.
RULES_SUMMARY = """\
[b $accent]1 Take[/]     two marbles of one colour, from anywhere on the tracks.
           They go to your cauldron, and those above slide down.

[b $accent]2 Explode[/]  Two neighbours of one colour in a track explode, and
           you get them too. One explosion can set off the next.

[b $accent]3 Brew[/]     any cards you can pay for, from your hand or the market.
           Each star ★ gives a white marble, which pays for any colour.

[b $accent]4 End[/]      Empty tracks and the market are refilled.

[b $primary]The end[/]    A third potion ends the game at once. An empty deck starts
           a final round, in which you brew from your hand only.

[b $primary]Score[/]      Your potions, +1 per white, −1 per card left in your hand.
[$text-muted]           A card shows ● for a marble you have, ○ for one you lack.[/]"""


def safe_content(text: object, style: str = "", *, lines: bool = False) -> Content:
    """Make a user's text safe for any widget or title: it is never read as markup or as escapes."""
    return Content.styled(printable(text, lines=lines), style)


def as_sentence(message: object) -> str:
    """An error message with a capital letter and a full stop."""
    text = str(message)
    return f"{text[0].upper()}{text[1:]}."


def shorten(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def shorten_name(name: str, width: int) -> str:
    """Shorten a name in the middle, because similar names often differ only at the end."""
    end = name[len(name) - width // 3 :]
    if cell_len(name) <= width or cell_len(end) >= width:
        return shorten(name, width)
    return shorten(name, width - cell_len(end)) + end
