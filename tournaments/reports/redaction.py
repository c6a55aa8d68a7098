"""Removing local paths and command lines from a report, so that it is safe to publish."""

import dataclasses
import os
import re
from collections.abc import Iterable
from typing import Any, TypeVar

from potion_ai.records import GameIndex
from potion_ai.records.index import Source
from potion_ai.records.public import public_names
from potion_ai.support.display_text import printable
from tournaments.reports.blocks import Block, Board, Code, Paragraph

Shown = TypeVar("Shown")

# The folders of a path in a sentence, if it starts at a root or climbs out of the working folder.
_FOLDERS = re.compile(
    r"""(?<![^\s'"=:(])(?:/|\\\\|(?:~|\.\.|[A-Za-z]:)[\\/])(?:[^'"=:<>]*[\\/])?(?=[\w.])"""
)


class Redactor:
    """Replaces each player's name by its public name in any text.

    The players are `names` and all players of the games at `source`.
    """

    def __init__(self, source: Source | None = None, names: Iterable[str] = ()) -> None:
        index = None if source is None else GameIndex.of(source)
        self.path = None if index is None else index.path
        self.names = public_names(names) | ({} if index is None else _names_in(index))
        self._spellings = {printable(name): public for name, public in self.names.items()}
        self._spellings |= self.names
        self._any_name = _any_of(self._spellings)

    def blocks(self, blocks: Iterable[Block]) -> list[Block]:
        public: list[Block] = []
        for block in blocks:
            if isinstance(block, Code) and block.public is not None:
                public.append(self.rename(block.public))
            elif isinstance(block, Paragraph) and block.tone == "bad":
                public.append(Paragraph(self.warning(block.text), "bad"))
            else:
                public.append(self.rename(block))
        return public

    def rename(self, value: Shown) -> Shown:
        """Copy a text, or a dataclass, tuple or list of texts, with public names."""
        is_private = any(name != public for name, public in self._spellings.items())
        copy: Shown = self._renamed(value) if is_private else value
        return copy

    def warning(self, text: str) -> str:
        """Redact a warning, which may also name files. Their folders are removed."""
        folders = [self.path, self.path.parent] if self.path else []
        public = {f"{folder}{os.sep}": "" for folder in folders if folder.name} | self._spellings
        text = re.sub(rf"(?<![^\s\"(])(?:{_any_of(public)})", lambda at: public[at[0]], text)
        return _FOLDERS.sub("", text)

    def _renamed(self, value: Any) -> Any:
        if isinstance(value, str):
            return re.sub(self._any_name, lambda found: self._spellings[found[0]], value)
        if isinstance(value, Board):  # `replay.py` names the players of its record
            remarks = {move: self._renamed(text) for move, text in value.remarks.items()}
            lines = [line._replace(label=self._renamed(line.label)) for line in value.variations]
            caption = self._renamed(value.caption)
            return dataclasses.replace(value, remarks=remarks, caption=caption, variations=lines)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return type(value)(**{key: self._renamed(item) for key, item in vars(value).items()})
        if isinstance(value, tuple | list):
            items = list(map(self._renamed, value))
            return type(value)(*items) if hasattr(value, "_fields") else items
        return value


def _any_of(texts: Iterable[str]) -> str:
    """Return a pattern that matches any of these texts, preferring the longest."""
    return "|".join(map(re.escape, sorted(filter(None, texts), key=len, reverse=True))) or "(?!)"


def _names_in(index: GameIndex) -> dict[str, str]:
    """Map every name of a player, stored or shown, to its public name."""
    stored = [name for player in index.players for name in (player.bot, *player.stored_names)]
    return public_names(stored) | public_names(index.names)
