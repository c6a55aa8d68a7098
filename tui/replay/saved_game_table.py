"""The table of the user's own games."""

import contextlib
from pathlib import Path

from textual import getters, work
from textual.content import Content

from potion_ai import InputError
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.app_tags import AppTags
from potion_ai.rules.descriptions import name_of_rules
from tui.common import off_thread, safe_content
from tui.common.base_app import BaseApp
from tui.replay.game_table import GameTable, local_time
from tui.replay.line_list import fitted

_WIDTH_WITH_TIME, _WIDEST = 90, 120
_FACTS = " {:<8} {:<11}{:>8} {:<5}"  # rules, result, accuracy, rated


class SavedGameTable(GameTable):
    """Shows each game from the user's side. A game has an accuracy once it has been reviewed."""

    app = getters.app(BaseApp)

    def __init__(self) -> None:
        super().__init__()
        self.facts: dict[int, str] = {}  # by id

    @work(exclusive=True, group="facts")
    async def load_facts(self, folder: Path) -> None:
        await self.app.engine_loaded.wait()
        with contextlib.suppress(InputError):  # the screen reports it
            self.facts = await off_thread(lambda: _facts_by_id(GameIndex(folder)))
        self.refresh()

    def heading(self, width: int) -> Content:
        facts = _FACTS.format("Rules", "Result", "Accuracy", "Rated")
        return self._row("Game", "Played", "Players", f"{facts}  ", width)

    def line(self, number: int, width: int) -> Content:
        index, place = self.index, int(self.rows[number])
        if index is None or place >= len(index):
            return Content()
        row, date = index.rows[place], local_time(index.app_tags(place).date)
        names = " vs ".join(index.names[player][:60] for player in row["players"][: row["seats"]])
        facts = self.facts.get(int(row["id"]), _FACTS.format("", "", "", ""))
        notes = "✎" if row["has_notes"] else " "
        return self._row(str(place + 1), date, names, f"{facts} {notes}", width)

    def _row(self, number: str, date: str, names: str, facts: str, width: int) -> Content:
        date_width = 16 if width >= _WIDTH_WITH_TIME else 10
        left = f"{number:>{self._digits}} {date[:date_width]:<{date_width}} "
        players = fitted(safe_content(names), min(width, _WIDEST) - len(left + facts))
        return safe_content(left, "$text-muted") + players + facts


def _facts_by_id(index: GameIndex) -> dict[int, str]:
    # These load the engine, which the list's first frame does not need.
    from bots.analysis.saved_reviews import cached_review, deepest_method
    from tournaments.analysis.reviews.choosing import is_imported
    from tournaments.practice.rating import why_unrated

    facts = {}
    for row, is_foreign in enumerate(is_imported(index)):
        for record in index.games([row], lambda fault: None):
            tags, seats = AppTags.read(record.tags), range(len(record.players))
            people = [seat for seat in seats if seat in tags.people]
            own = people[0] if len(people) == 1 and not is_foreign else None
            review = cached_review(record, deepest_method(record))
            accuracy = review.player(own).accuracy if review and own is not None else None
            facts[int(record.id, 16)] = _FACTS.format(
                name_of_rules(record.rules),
                _result(record, own),
                "–" if accuracy is None else f"{accuracy:.0%}",
                "no" if own is None or why_unrated(tags) else "yes",
            )
    return facts


def _result(record: GameRecord, own: int | None) -> str:
    """Such as "won 21:15", against the best other score. Without a side, all the scores."""
    scores = record.scores
    if not record.winners or (record.forfeit and own in (None, record.forfeit.seat)):
        return record.ending
    if own is None:
        return ":".join(map(str, scores))
    word = "lost" if own not in record.winners else "won" if len(record.winners) == 1 else "tied"
    best_other = max(score for seat, score in enumerate(scores) if seat != own)
    return word if record.forfeit else f"{word} {scores[own]}:{best_other}"
