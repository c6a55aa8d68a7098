"""A person's puzzles: their own errors by spaced repetition, and rated puzzles by theme."""

import contextlib
import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import fsrs
from pydantic import BaseModel, FiniteFloat, ValidationError

from bots.analysis.puzzles import decisions_at
from potion_ai.errors import InputError
from potion_ai.records import GameIndex
from potion_ai.records.app_tags import AppTags, local_date
from potion_ai.records.decisions import MAX_DECISIONS, Decision, read_decisions, write_decisions
from potion_ai.records.places import has_records
from potion_ai.support.display_text import counted
from potion_ai.support.files.folders import data_folder, seeds_folder
from potion_ai.support.files.locking import locked
from potion_ai.support.files.replacing import replace_text
from potion_ai.support.files.user_files import read_text
from potion_ai.support.progress import Progress, no_progress
from potion_ai.support.seeds import derive_seed
from tournaments.analysis.reviews.choosing import is_imported
from tournaments.analysis.reviews.reviews import review_rows

GAMES_AT_ONCE = 10  # how many games one call of `gather` reviews, the latest first
_VERSION = 1
_FIRST_RATING, _K_FACTOR = 1000, 32
_LEARNT = timedelta(days=30)  # an error counts as learnt once its repetition interval is longer
_SCHEDULER = fsrs.Scheduler(learning_steps=[timedelta(minutes=10)], enable_fuzzing=False)


class _Versioned(BaseModel):
    version: int


class _SavedProgress(_Versioned):
    rating: FiniteFloat
    games: dict[str, int]
    cards: dict[str, fsrs.Card]
    seen: list[str]
    daily: dict[str, bool] = {}


@dataclass
class Practice:
    """A person's progress in puzzles.

    Every change is saved before its method returns, and keeps what other windows have saved.
    """

    errors: list[Decision] = field(default_factory=list)
    rating: float = _FIRST_RATING
    games: dict[str, int] = field(default_factory=dict)  # the number of moves reviewed, by game id
    cards: dict[str, fsrs.Card] = field(default_factory=dict)  # the schedule of each tried error
    seen: list[str] = field(default_factory=list)  # the rated puzzles that were tried
    daily: dict[str, bool] = field(default_factory=dict)  # by date: solved at the first try

    @classmethod
    def load(cls) -> "Practice":
        errors = read_decisions(_errors_file()) if _errors_file().exists() else []
        return cls._with_saved_progress(errors)

    @classmethod
    def _with_saved_progress(cls, errors: list[Decision]) -> "Practice":
        if not (path := _progress_file()).exists():
            return cls(errors)
        text = read_text(path, 32 << 20)
        try:
            if _Versioned.model_validate_json(text).version <= _VERSION:
                saved = _SavedProgress.model_validate_json(text)
                return cls(errors, saved.rating, saved.games, saved.cards, saved.seen, saved.daily)
        except ValidationError:
            raise InputError(f"{path}: damaged; move it away to start practice again") from None
        raise InputError(f"{path}: written by a newer version of Potion AI: please upgrade")

    def gather(self, folder: Path, name: str, progress: Progress = no_progress) -> int:
        """Add the errors that `name` made in some more games. Returns how many games remain."""
        if not has_records(folder):
            return 0
        index = GameIndex(folder)
        is_own_and_over = (index.rows["winners"] != 0) & ~is_imported(index)
        rows = [
            row
            for row, game in enumerate(index.rows)
            if is_own_and_over[row] and self.games.get(f"{game['id']:016x}") != game["moves"]
        ]
        if not (due := rows[-GAMES_AT_ONCE:]):
            return 0
        found: list[Decision] = []
        for _, record, review in review_rows(index, due, None, progress=progress, damage=[]):
            tags = AppTags.read(record.tags)
            named = [seat for seat, player in enumerate(record.players) if player == name]
            own = tags.people if len(tags.people) == 1 else named
            errors = [error for error in review.errors() if error.seat in own]
            errors.sort(key=lambda error: -error.grade.loss)
            day = local_date(tags.date)[:10] or "old"
            found += decisions_at(record, errors, f"your game of {day}")
        with self._saving_changes():
            saved = Practice.load().errors
            known = set(map(_key, saved))
            self.errors = saved + list({_key(e): e for e in found if _key(e) not in known}.values())
            write_decisions(_errors_file(), self.errors[-MAX_DECISIONS:], "Your own errors")
            self.games |= {f"{game['id']:016x}": int(game["moves"]) for game in index.rows[due]}
        return len(rows) - len(due)

    def due(self, now: datetime | None = None) -> list[Decision]:
        """Return the errors to try now: those due for repetition, then the new ones."""
        now = now or datetime.now(UTC)
        back = [
            e for e in self.open_errors() if (card := self.cards.get(_key(e))) and card.due <= now
        ]
        return back + [error for error in self.errors if _key(error) not in self.cards]

    def open_errors(self) -> list[Decision]:
        def is_learnt(card: fsrs.Card | None) -> bool:
            return bool(card and card.last_review and card.due - card.last_review > _LEARNT)

        return [error for error in self.errors if not is_learnt(self.cards.get(_key(error)))]

    def fitting(self, puzzles: Iterable[Decision]) -> list[Decision]:
        """Return the unseen puzzles, those nearest to the person's rating first."""
        seen = set(self.seen)
        fresh = (puzzle for puzzle in puzzles if _key(puzzle) not in seen)
        return sorted(fresh, key=lambda puzzle: abs((puzzle.rating or 0) - self.rating))

    def note(self, puzzle: Decision, is_solved: bool, now: datetime | None = None) -> None:
        """Record the result of a first attempt at a puzzle."""
        key = _key(puzzle)
        with self._saving_changes():
            if puzzle.rating is None:
                card = self.cards.get(key) or fsrs.Card(card_id=len(self.cards) + 1)
                grade = fsrs.Rating.Good if is_solved else fsrs.Rating.Again
                self.cards[key] = _SCHEDULER.review_card(card, grade, now)[0]
            elif key not in self.seen:
                expected = 1 / (1 + 10 ** ((puzzle.rating - self.rating) / 400))
                self.rating += _K_FACTOR * (is_solved - expected)
                self.seen.append(key)

    def note_daily(self, day: date, is_solved: bool) -> None:
        """Record an attempt at a day's puzzle. Only the first attempt counts."""
        self.note(daily_puzzle(day), is_solved)
        with self._saving_changes():
            self.daily.setdefault(day.isoformat(), is_solved)

    def describe_daily(self, today: date) -> str:
        """Whether today's puzzle is done, and for how many days in a row it was solved."""
        result = self.daily.get(today.isoformat())
        days = (today - timedelta(days=back) for back in itertools.count(result is None))
        streak = next(n for n, day in enumerate(days) if not self.daily.get(day.isoformat()))
        state = {None: "Today's is waiting", True: "Solved today", False: "Missed today"}[result]
        return f"{state} · streak: {counted(streak, 'day')}" if streak else state

    @contextlib.contextmanager
    def _saving_changes(self) -> Iterator[None]:
        """Lock the file, read the latest progress, let the block change it, and save it."""
        path = _progress_file()
        path.parent.mkdir(parents=True, exist_ok=True)
        with locked(path):
            vars(self).update(vars(self._with_saved_progress(self.errors)))
            yield
            cards = {key: card.to_dict() for key, card in self.cards.items()}
            saved = {"rating": self.rating, "games": self.games, "cards": cards, "seen": self.seen}
            saved |= {"daily": self.daily}
            replace_text(path, json.dumps({"version": _VERSION} | saved), sync=True)


def rated_puzzles() -> list[Decision]:
    return read_decisions(seeds_folder() / "puzzles" / "rated.jsonl")


def daily_puzzle(day: date) -> Decision:
    """The same puzzle for everyone. None comes again before all the others have come."""
    puzzles = sorted(rated_puzzles(), key=_key)
    return puzzles[day.toordinal() % len(puzzles)]


def _key(puzzle: Decision) -> str:
    return f"{derive_seed(str(puzzle.position), repr(puzzle.position.rules)):016x}"


def _errors_file() -> Path:
    return data_folder() / "training" / "errors.jsonl"


def _progress_file() -> Path:
    return data_folder() / "training" / "progress.json"
