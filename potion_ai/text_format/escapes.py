"""Any text on one line of a game's text form, safe in a terminal and from an editor's trimming."""

import re

from potion_ai.support.display_text import printable

_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_DOUBTFUL = re.compile(r"\\(?=u[0-9a-fA-F]{4})|\s\Z|[^ -~]")


def escape(text: str) -> str:
    r"""Write as `\uXXXX` the control characters, a last space, and a `\` that would read as one."""

    def spell(found: re.Match[str]) -> str:
        char = found[0]
        is_plain = printable(char) == char and char != "\\" and not char.isspace()
        return char if is_plain else f"\\u{ord(char):04x}"

    return _DOUBTFUL.sub(spell, text)


def escape_name(text: str) -> str:
    """The same for a value that readers trim at both ends."""
    return re.sub(r"\A ", r"\\u0020", escape(text))


def unescape(text: str) -> str:
    spelt = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return spelt.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
