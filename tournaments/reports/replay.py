"""The data of a page's viewer: every step of every game, with its position and its text.

A step shows the table as the mover saw it, with the move marked. Only a plain `end` shows the table
after it, so that its draw can be seen. A closing step shows where the line ends.
"""

import dataclasses
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bots.analysis.analyzer import Analyzer
from bots.analysis.commentary import summarize_review
from bots.analysis.grades import Grade, grade_move
from potion_ai import Move, Position, Rules
from potion_ai.annotations.tree import GameTree, variation_ends
from potion_ai.records import Place
from potion_ai.records.public import public_names
from potion_ai.rules.cards import needs_as_letters
from potion_ai.rules.descriptions import describe_changes, topics_of
from potion_ai.support.display_text import printable
from potion_ai.wording import describe_bonuses, describe_line, describe_move
from tournaments.reports import narration
from tournaments.reports.blocks import Board, Variation

Json = dict[str, Any]


def viewer_data(boards: Mapping[str, Sequence[Board]], names: Mapping[str, str]) -> Json:
    """`boards` has the boards of each game, by the start of its addresses."""
    tables = list(dict.fromkeys(own[0].record.rules for own in boards.values()))
    games = {
        address: _Replay(own, names, is_graded=bool(address)).as_json()
        | {"table": tables.index(own[0].record.rules)}
        for address, own in boards.items()
    }
    return {"games": games, "tables": list(map(_table, tables))}


def _table(rules: Rules) -> Json:
    cards = [[printable(c.name), needs_as_letters(c), c.points, c.stars] for c in rules.deck]
    return {
        "cards": cards,
        "depth": rules.depth,
        "market": rules.market_size,
        "potions": rules.potions_to_end,
        "rules": [*topics_of(rules).items(), ("", describe_changes(rules))],
    }


class _Replay:
    """One game, with what all its boards add. Line 0 is the game, and the others are variations."""

    def __init__(self, boards: Sequence[Board], public: Mapping[str, str], is_graded: bool) -> None:
        self.board = next((board for board in boards if board.review), boards[0])
        self.review, record = self.board.review, self.board.record
        self.public = public_names(record.players) | dict(public)
        self.names = _seat_names([printable(self.public[name]) for name in record.players])
        self.record = dataclasses.replace(record, players=self.names)
        self.tree = GameTree(record)
        self.grades = {m.number: m.grade for m in self.review.moves} if self.review else {}
        self.remarks: defaultdict[int, list[str]] = defaultdict(list)
        self.offers: defaultdict[int, list[Variation]] = defaultdict(list)
        self.lines: list[Json] = [{}]
        for board in boards:
            for number, text in (*board.remarks.items(), (board.move, board.caption)):
                self.remarks[min(number, len(record.moves) + 1)].append(text)
            self.offers[board.move] += board.variations
            if board.move in self.grades or not 0 < board.move <= len(record.moves):
                continue
            if board.grade:
                self.grades[board.move] = board.grade
            elif is_graded and not board.variations:
                before, move = (
                    self.tree.position(Place(board.move - 1)),
                    record.moves[board.move - 1],
                )
                self.grades[board.move] = grade_move(before, move, Analyzer())

    def as_json(self) -> Json:
        record, end = self.record, self.tree.end
        steps = [self._start(), *map(self._played, range(1, end.played + 1))]
        heading, *sentences = narration.describe_ending(record, self.tree.position(end))
        notes = [["", text] for text in sentences] + self._remarks(end.played + 1)
        steps.append(_view(self.tree.position(end), heading, notes))
        self.lines[0] = {"first": 0, "steps": steps}
        for played in range(end.played + 1):
            for last in variation_ends(played, self.tree.branches):
                self._add_line("Variation", played, last.line, is_annotation=True)
        number = f"Game {self.board.number:,}" if self.board.number else ""
        return {
            "names": self.names,
            "about": " · ".join(filter(None, [narration.result_of(record), number])),
            "lines": self.lines,
            "chances": self.review and [[round(c, 3) for c in at] for at in self.review.chances],
        }

    def _start(self) -> Json:
        notes = self._remarks(0)
        if self.review:
            player = self.public.get(self.board.player or "")
            notes.append(["story", summarize_review(self.review, self.record, player)])
        notes += [["", describe_bonuses(self.record.rules, self.names)], *self._comments(Place())]
        return _view(
            self.record.start, "Players collect marbles to brew potions for points.", notes
        )

    def _played(self, number: int) -> Json:
        place, move = Place(number), self.record.moves[number - 1]
        before, grade = self.tree.position(place.parent), self.grades.get(number)
        words = f"{self.names[before.mover]} {describe_move(before, move)}."
        notes = [*self._remarks(number), *self._verdict(number, before, grade)]
        notes += self._comments(place)
        offers = [line for line in self.offers[number] if line.moves]
        if grade and grade.is_error:
            offers.append(Variation("Better line", grade.line or (grade.best,)))
        unique = {(label, tuple(moves)): None for label, moves in offers}
        step = _step(before, move, words, notes, is_choice=bool(offers))
        step["mark"] = self.tree.mark(place) or (grade.mark if grade else "")
        if offers:
            step["better"] = _marks(before, offers[0].moves[0])
            step["offers"] = [self._add_line(label, number - 1, moves) for label, moves in unique]
        return step

    def _verdict(self, number: int, before: Position, grade: Grade | None) -> Iterator[list[str]]:
        if grade:
            yield [
                "verdict" if grade.is_error else "muted",
                narration.judge(before, grade, self.names),
            ]
        if self.review:
            yield ["", narration.describe_draw(self.review.moves[number - 1], self.names)]
        thought = self.record.said.get(number - 1)
        if thought and thought.value is not None:  # the bot's printed output stays private
            plan = describe_line(before, thought.line)
            yield ["muted", f"The bot gave itself {thought.value:.0%} winning chances."]
            yield ["muted", plan and f"Its plan: {plan}"]

    def _add_line(
        self, label: str, played: int, moves: Sequence[Move], *, is_annotation: bool = False
    ) -> int:
        """Add a variation that starts after `played` moves, and return its number."""
        position, rng, steps = self.tree.position(Place(played)), random.Random(played), []
        for count, chosen in enumerate(moves, 1):
            move, place = position.with_draw(chosen, rng), Place(played, tuple(moves[:count]))
            words = narration.suppose(position, move, self.names[position.mover])
            steps.append(
                _step(position, move, words, self._comments(place) if is_annotation else [])
            )
            steps[-1]["mark"] = self.tree.mark(place) if is_annotation else ""
            position = position.after(move)
            if move != chosen:  # the later moves did not know this draw
                break
        outcome = narration.suppose_ending(position, self.names)
        steps.append(_view(position, "End of the variation", [["", outcome]]))
        line = {"label": printable(label), "first": played + 1, "steps": steps}
        self.lines.append(line | {"listed": is_annotation})
        return len(self.lines) - 1

    def _remarks(self, number: int) -> list[list[str]]:
        return [["remark", text] for text in dict.fromkeys(self.remarks[number])]

    def _comments(self, place: Place) -> list[list[str]]:
        return [["comment", note.text] for note in self.tree.comments(place)]


def _step(
    before: Position, move: Move, words: str, notes: list[list[str]], *, is_choice: bool = False
) -> Json:
    after = before.after(move)
    has_moved = move.kind == "end" and not is_choice and not after.is_over
    if before.phase != "final" and after.phase == "final":
        notes = [["remark", narration.announce_final_round(after)], *notes]
    step = _view(after if has_moved else before, words, notes)
    return step | _marks(before, move) | {"seat": before.mover, "after": has_moved}


def _view(position: Position, words: str, notes: Sequence[Sequence[str]]) -> Json:
    return {
        "at": str(position),
        "scores": position.scores(),
        "deck": len(position.deck),
        "words": printable(words),
        "notes": [[kind, printable(text, lines=True)] for kind, text in notes if text],
    }


def _marks(before: Position, move: Move) -> Json:
    marks = {
        "move": move.kind,
        "taken": list(map(str, move.spots)),
        "explodes": [str(spot) for pair in before.explosions(move) for spot in pair],
        "card": move.card,
    }
    return {key: value for key, value in marks.items() if value}


def _seat_names(names: Sequence[str]) -> list[str]:
    """A player that holds several seats is told apart by the seat."""
    return [
        f"{name} (seat {seat})" if names.count(name) > 1 else name
        for seat, name in enumerate(names, 1)
    ]
