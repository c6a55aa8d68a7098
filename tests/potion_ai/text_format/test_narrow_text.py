import dataclasses
import textwrap
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from potion_ai import Game, GameRecord, Rules, read_games
from potion_ai.records import Annotation, Place
from potion_ai.text_format.reader import parse_game
from potion_ai.text_format.writer import write_game

WORDS = st.lists(
    st.sampled_from(["word", " ", "  ", "|+", ">", "\\", "سلام", "x" * 90, "\n", "--", "1. a1b1"]),
    max_size=60,
)


def game_with(text, players=4):
    record = GameRecord.of(Game(Rules(players=players), 1), "abcd"[:players], tags={"note": text})
    return dataclasses.replace(record, annotations=(Annotation("comment", Place(), f"So: {text}"),))


@given(WORDS.map("".join))
def test_no_line_is_too_wide_for_email_and_all_comes_back_as_written(text):
    record = game_with(text)
    written = write_game(record)
    assert max(map(len, written.split("\n"))) <= 72
    mailed = (
        textwrap.fill(f"> {line}", 76) if len(line) > 74 else f"> {line}"
        for line in written.split("\n")
    )
    assert parse_game("\n".join(mailed)) == record


def test_only_a_folded_line_needs_the_newer_format():
    short, long = (dataclasses.replace(game_with(text, 2), tags={}) for text in ("", "long " * 50))
    assert write_game(short).startswith("Potion game, format 1")
    assert write_game(long).startswith("Potion game, format 2")


def test_stored_files_of_format_2_open_whole():
    stored = Path(__file__).parents[1] / "stored"
    (record,) = read_games(stored / "format-2.potion")
    assert parse_game((stored / "format-2.txt").read_text("utf-8")) == record
    assert (record.start.scores(), record.notes[0].text) == ([-5, -4, 0], "So long. " * 12 + "!")
