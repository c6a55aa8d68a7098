"""Seeds made from other seeds."""

import hashlib
import operator
import secrets

from potion_ai.errors import InputError, quote

_BLANK = hashlib.blake2b(digest_size=8)  # copying one is quicker than making one


def derive_seed(*parts: int | str) -> int:
    """A 63-bit seed that follows from `parts`, the same on every machine, and that hides them."""
    digest = _BLANK.copy()
    digest.update(("%s\0" * len(parts) % parts)[:-1].encode("utf-8", "replace"))
    return int.from_bytes(digest.digest(), "little") >> 1


def fresh_seed() -> int:
    return secrets.randbits(63)


def checked_seed(seed: int | None) -> int:
    """A caller's seed, or a fresh one for None."""
    try:
        return fresh_seed() if seed is None else operator.index(seed)
    except TypeError:
        raise InputError(f"a seed is a whole number, not {quote(seed)}") from None
