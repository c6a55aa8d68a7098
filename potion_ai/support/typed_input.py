"""Text as people type and paste it. Readers of notation and settings call `normalize_input`.

Names and comments are never normalized: they stay exactly as written.
"""

import unicodedata

_ALIKE = {
    '"': "“”„‟«»″",
    "'": "‘’‚‛′",
    ",": "،",
    ".": "٫",
    ";": "؛",
    "?": "؟",
    "-": "−",
    "/": "⁄∕",
}


class _Spellings(dict[int, str]):
    def __missing__(self, code: int) -> str:
        sign = chr(code)
        kind = unicodedata.category(sign)
        if kind == "Nd":
            sign = str(unicodedata.digit(sign))
        elif kind in ("Zs", "Pd", "Cf"):  # spaces, dashes, and marks that cannot be seen
            sign = {"Zs": " ", "Pd": "-", "Cf": ""}[kind]
        elif unicodedata.decomposition(sign).startswith("<wide>") or sign in "‼⁇⁈⁉":
            sign = unicodedata.normalize("NFKC", sign)
        return sign


_SPELLINGS = _Spellings({ord(sign): usual for usual, signs in _ALIKE.items() for sign in signs})


def normalize_input(text: str) -> str:
    """With ASCII for any script's digits and for typographic quotes, dashes and spaces."""
    return text if text.isascii() else text.translate(_SPELLINGS)
