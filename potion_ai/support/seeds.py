"""Random seeds: making, checking and deriving them."""

import hashlib
import operator
import secrets

from potion_ai.errors import InputError, quote

_EMPTY_HASH = hashlib.blake2b(digest_size=8)  # copying a hash object is quicker than making one


def derive_seed(*parts: int | str) -> int:
    """Hash `parts` to a 63-bit seed. It is the same on every machine and does not reveal them."""
    digest = _EMPTY_HASH.copy()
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
