"""Seeds made from other seeds."""

import hashlib
import operator
import secrets

from potion_ai.errors import InputError, quote


def derive_seed(*parts: int | str) -> int:
    """A 63-bit seed that follows from `parts`, the same on every machine, and that hides them."""
    digest = hashlib.blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=8)
    return int.from_bytes(digest.digest(), "little") >> 1


def fresh_seed() -> int:
    return secrets.randbits(63)


def checked_seed(seed: int | None) -> int:
    """A caller's seed, or a fresh one for None."""
    try:
        return fresh_seed() if seed is None else operator.index(seed)
    except TypeError:
        raise InputError(f"a seed is a whole number, not {quote(seed)}") from None
