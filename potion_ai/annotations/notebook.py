"""Editing one saved game's annotations. Every change is on the disk when its call returns."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from potion_ai.annotations.tree import MAX_LINE, GameTree, variation_ends
from potion_ai.errors import InputError, quote
from potion_ai.moves import Move
from potion_ai.records.codec import Edit
from potion_ai.records.index import GameIndex
from potion_ai.records.record import MARKS, Annotation, Place

MAX_COMMENT = 100_000  # characters


class Notebook:
    """The annotations of the game in a row of `index`.

    A change removes only items that this notebook has seen, and adds new ones. So when two windows
    rewrite one comment, both versions stay.
    """

    def __init__(self, index: GameIndex, row: int) -> None:
        self.index = index
        self.row = row
        self.tree = GameTree(index.load(row))
        self._copy = index.rows_with(self.tree.record.id).index(row)
        self._done: list[Edit] = []
        self._undone: list[Edit] = []
        self._pending: list[Edit] | None = None

    def reload(self) -> bool:
        """Load what other programs have saved, and return whether this game had changed."""
        old = self.tree.record
        self.index.refresh()
        self.row = self.index.find(old.id, self._copy)
        new = self.index.load(self.row)
        if new == old and _ids(new.annotations) == _ids(old.annotations):
            return False
        self.tree = GameTree(new)
        return True

    def comment(self, place: Place, text: str, replacing: Annotation | None = None) -> None:
        """Add a comment, or rewrite one. Rewriting it with empty text deletes it."""
        if len(text) > MAX_COMMENT:
            raise InputError(f"a comment has at most {MAX_COMMENT:,} characters, not {len(text):,}")
        if not text.strip() and replacing is None:
            raise InputError("the comment is empty")
        if replacing and replacing.text == text:
            return
        ranks = [note.rank + 1 for note in self.tree.comments(place)]
        rank = replacing.rank if replacing else max(ranks, default=0)
        added = [Annotation("comment", place, text, rank)] if text.strip() else []
        self._save(Edit(added, [replacing.id] if replacing else []))

    def mark(self, place: Place, mark: str) -> None:
        """Set a move's mark, or with "" clear it."""
        if mark and mark not in MARKS:
            raise InputError(f"a mark is one of {' '.join(MARKS)}, not {quote(mark)}")
        if place == Place():
            raise InputError("a mark belongs to a move, not to the whole game")
        old = [item.id for item in self._items if item.kind == "mark" and item.place == place]
        self._save(Edit([Annotation("mark", place, mark)] if mark else [], old))

    def play(self, place: Place, *moves: Move | str) -> Place:
        """Follow moves from a place, saving those that are new as a variation."""
        tree = self.tree
        if place not in tree:
            tree = GameTree(tree.record, [Annotation("variation", place)])
        for move in moves:
            place = tree.after(place, move)
            if len(place.line) > MAX_LINE:
                raise InputError(f"a variation has at most {MAX_LINE} moves")
            if place not in tree and tree is self.tree:
                tree = GameTree(tree.record)  # a copy, since the new moves are not saved yet
            tree.add_line(place)
        if place not in self.tree:
            self._save(self._lines_edit(place.played, tree.branches))
        return place

    def promote(self, place: Place) -> None:
        """Move a variation to first place at the nearest fork where it is not already first."""
        branches = self.tree.branches
        while place.line and place in branches(place.parent)[:1]:
            place = place.parent
        if not place.line or place not in self.tree:
            raise InputError(
                "there is nothing to promote: the game as it was played stays the main line"
            )
        self._save(
            self._lines_edit(place.played, lambda at: sorted(branches(at), key=place.__ne__))
        )

    def delete(self, place: Place) -> None:
        """Delete a variation from this move on, with its comments and marks."""
        if not place.line:
            raise InputError("the moves of the game itself cannot be deleted")
        if place not in self.tree:
            raise InputError("this variation is not saved, so there is nothing to delete")
        branches = self.tree.branches
        lines = self._lines_edit(place.played, lambda at: [b for b in branches(at) if b != place])
        inside = (item.id for item in self._items if place.leads_to(item.place))
        self._save(Edit(lines.added, list({*lines.removed, *inside})))

    @contextlib.contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Save the changes made in the block as one edit. They do not see each other's effects."""
        pending: list[Edit] = []
        self._pending = pending
        try:
            yield
        finally:
            self._pending = None
        added = [item for edit in pending for item in edit.added]
        self._save(Edit(added, [id for edit in pending for id in edit.removed]))

    def undo(self) -> Place | None:
        """Undo this notebook's last change, and return its place."""
        return self._reverse(self._done, self._undone)

    def redo(self) -> Place | None:
        return self._reverse(self._undone, self._done)

    @property
    def _items(self) -> tuple[Annotation, ...]:
        return self.tree.record.annotations

    def _lines_edit(self, played: int, branches: Callable[[Place], list[Place]]) -> Edit:
        """The edit that stores one line for each leaf of `branches`, ranked in reading order."""
        old = [i for i in self._items if i.kind == "variation" and i.place.played == played]
        stored = {(item.place, item.rank): item for item in old}
        lines: list[Annotation] = []
        for rank, place in enumerate(variation_ends(played, branches)):
            lines.append(stored.get((place, rank), Annotation("variation", place, rank=rank)))
        old_ids = _ids(old)
        return Edit([line for line in lines if line.id not in old_ids], list(old_ids - _ids(lines)))

    def _save(self, edit: Edit) -> None:
        if self._pending is not None:
            self._pending.append(edit)
        elif edit.added or edit.removed:
            self._done.append(self._write(edit))
            self._undone.clear()
            self.reload()

    def _reverse(self, source: list[Edit], target: list[Edit]) -> Place | None:
        if not source:
            return None
        target.append(self._write(source[-1]))
        touched = [*source.pop().added, *target[-1].added]
        # A line whose rank alone changed is listed twice. Sort it after the real change.
        touched.sort(key=Counter(touched).__getitem__)
        self.reload()
        return touched[0].place if touched else Place()

    def _write(self, edit: Edit) -> Edit:
        """Append an edit to the game's file, and return the edit that takes it back."""
        removed_ids = set(edit.removed)
        removed = [item for item in self._items if item.id in removed_ids]
        self.index.refresh()
        self.row = self.index.find(self.tree.record.id, self._copy)
        played = max((item.place.played for item in edit.added), default=0)
        if self.index.load(self.row).moves[:played] != self.tree.record.moves[:played]:
            raise InputError("this move has been taken back in another window")
        self.index.save_edit(self.row, edit)
        return Edit(removed, list(_ids(edit.added)))


def _ids(items: Iterable[Annotation]) -> set[int]:
    return {item.id for item in items}
