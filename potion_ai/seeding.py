"""Seeds made from other seeds."""

import hashlib
import secrets


def derive_seed(*parts: int | str) -> int:
    """A 63-bit seed that follows from `parts`, the same on every machine, and that hides them."""
    digest = hashlib.blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=8)
    return int.from_bytes(digest.digest(), "little") >> 1


def fresh_seed() -> int:
    return secrets.randbits(63)
