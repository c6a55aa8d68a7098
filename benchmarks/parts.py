"""What a part of the benchmarks is, and what its measurements share."""

import multiprocessing
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.timing import Installation
from bots import create_bot

Item = TypeVar("Item")
Result = TypeVar("Result")
Row = Sequence[str]


@dataclass(frozen=True)
class Context:
    """The settings and the temporary folder of one `python -m benchmarks`."""

    scratch: Path
    checkout: Installation
    other: Installation | None
    matches: Path
    is_smoke: bool

    @property
    def release(self) -> Installation:
        assert self.other, "a part that uses the release must set needs_release"
        return self.other

    @property
    def rounds(self) -> int:
        """How often a timing is repeated."""
        return self.size(3, smoke=1)

    def size(self, full: int, *, smoke: int) -> int:
        return smoke if self.is_smoke else full

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))


@dataclass(frozen=True)
class Part:
    """One table of the page. Each row has a name, and a function that measures its cells."""

    name: str
    columns: Row
    rows: Mapping[str, Callable[[Context], Row]]
    is_default: bool = True
    needs_release: bool = False


def on_all_cores(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map in parallel. Unlike the product's pool, this takes functions of `__main__` too."""
    with multiprocessing.Pool() as pool:
        yield from pool.imap(function, items)


def built_in_bot(spec: str, seed: int) -> Any:
    """`create_bot` without its general type, which has no `candidates` and allows text moves."""
    return create_bot(spec, seed)
