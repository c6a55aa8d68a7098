from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from bots.analysis.verdicts import BANDS
from potion_ai import InputError
from tournaments.practice.puzzles import Practice, rated_puzzles

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def test_an_error_comes_back_ever_later_until_it_is_learnt(home, lost_game):
    folder = lost_game[0].parent
    assert Practice.load().gather(folder, "You") == 0
    practice = Practice.load()
    practice.gather(folder, "You")
    (error,) = practice.due(NOW)
    assert (str(error.played), error.cause) == ("c2d3", "missed_win")
    practice.note(error, False, NOW)
    practice, now, waits = Practice.load(), NOW, []
    assert practice.due(NOW) == []
    while practice.open_errors():
        (card,) = practice.cards.values()
        waits.append(card.due - now)
        now = card.due
        assert practice.due(now) == [error]
        practice.note(error, True, now)
    assert waits == sorted(waits)
    assert waits[0] < timedelta(hours=1) < timedelta(days=7) < waits[-1]


def test_only_a_first_try_moves_the_rating(home):
    practice = Practice()
    puzzle = practice.fitting(rated_puzzles())[0]
    practice.note(puzzle, True)
    practice.note(puzzle, True)
    expected = 1000 + 32 / (1 + 10 ** ((1000 - puzzle.rating) / 400))
    assert Practice.load().rating == pytest.approx(expected)
    assert puzzle not in practice.fitting(rated_puzzles())


def test_every_rated_puzzle_has_a_clear_mistake():
    puzzles = rated_puzzles()
    assert sum(count >= 5 for count in Counter(p.cause for p in puzzles).values()) >= 6
    for puzzle in puzzles:
        assert puzzle.loss_of(puzzle.played) > BANDS["mistake"]
    assert len({puzzle.position for puzzle in puzzles}) > 366  # a daily puzzle for over a year


def test_stored_progress_of_version_1_opens_and_damage_is_named(home):
    stored = (Path(__file__).parent / "progress-1.json").read_text()
    (home / "training").mkdir(parents=True)
    (home / "training" / "progress.json").write_text(stored)
    practice = Practice.load()
    assert (practice.rating, practice.cards["00ab"].due) == (1016.5, NOW)
    (home / "training" / "progress.json").write_text(stored[:-20])
    with pytest.raises(InputError, match="damaged"):
        Practice.load()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1016.5", "NaN", "damaged"),
        ('["00cd"]', '"00cd"', "damaged"),
        ('"state": 1', '"state": 9', "damaged"),
        ('"version": 1, "rating"', '"version": 2, "elo"', "newer version"),
    ],
)
def test_progress_of_another_shape_is_refused(home, old, new, message):
    stored = (Path(__file__).parent / "progress-1.json").read_text()
    (home / "training").mkdir(parents=True)
    (home / "training" / "progress.json").write_text(stored.replace(old, new))
    with pytest.raises(InputError, match=message):
        Practice.load()
