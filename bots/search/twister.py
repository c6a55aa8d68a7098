"""The numbers of Python's `random.Random`, in compiled code: the Mersenne Twister, MT19937.

`random` and `novice` draw from it, so a seed means the same moves to them in every release.
"""

import itertools

import numpy as np

from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, field

_SIZE, _SHIFT = 624, 397
_LOW = 0xFFFFFFFF
_UNSEEDED = np.array(
    list(
        itertools.accumulate(
            range(1, _SIZE),
            lambda last, place: (1812433253 * (last ^ last >> 30) + place) & _LOW,
            initial=19650218,
        )
    ),
    np.int64,
)


class Twister(Struct):
    words: list[int] = field("i8", _SIZE)
    next: int = field("i8")


@routine
def seed_twister(twister: Twister, seed: int) -> None:
    """For a seed from 0 to 2⁶³."""
    words, upper = twister.words, seed >> 32
    even, odd = seed & _LOW, upper + 1 if upper else seed & _LOW
    last = _UNSEEDED[0]
    for place in range(1, _SIZE):
        mixed = _UNSEEDED[place] ^ (last ^ last >> 30) * 1664525
        last = words[place] = mixed + (even if place & 1 else odd) & _LOW
    last = words[1] = (words[1] ^ (last ^ last >> 30) * 1664525) + odd & _LOW
    for place in range(2, _SIZE):
        last = words[place] = (words[place] ^ (last ^ last >> 30) * 1566083941) - place & _LOW
    words[1] = (words[1] ^ (last ^ last >> 30) * 1566083941) - 1 & _LOW
    words[0], twister.next = 1 << 31, 0


@routine
def _next_word(twister: Twister) -> int:
    words, place = twister.words, twister.next
    twister.next = (place + 1) % _SIZE
    joined = words[place] & 1 << 31 | words[twister.next] & _LOW >> 1
    word = words[place] = words[(place + _SHIFT) % _SIZE] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


@kernel
def below(twister: Twister, limit: int) -> int:
    """As `randrange(limit)`."""
    bits = 1
    while limit >> bits:
        bits += 1
    number = limit
    while number >= limit:
        number = _next_word(twister) >> 32 - bits
    return number


@kernel
def uniform(twister: Twister) -> float:
    """As `random()`."""
    upper = _next_word(twister) >> 5
    return (upper << 26 | _next_word(twister) >> 6) / (1 << 53)
