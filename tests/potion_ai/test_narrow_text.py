import dataclasses
import textwrap

from hypothesis import given
from hypothesis import strategies as st

from potion_ai import Game, GameRecord, Rules
from potion_ai.annotations.text_reader import read_game
from potion_ai.annotations.text_writer import write_game
from potion_ai.records import Annotation, Place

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
    assert read_game("\n".join(mailed)) == record


def test_only_a_folded_fact_needs_the_newer_format():
    plain = dataclasses.replace(game_with("long " * 50, players=2), tags={})
    assert write_game(plain).startswith("Potion game, format 1")
    assert write_game(game_with("")).startswith("Potion game, format 2")
