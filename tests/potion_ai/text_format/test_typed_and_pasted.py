"""Input as people really type and paste it reads like the clean form, or names its fault."""

import contextlib
import dataclasses
import datetime
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots import BotError, create_bot
from bots.specs.parsing import parse_spec
from potion_ai import InputError, Move, Position, Rules, read_games
from potion_ai.records import Annotation, Place
from potion_ai.rules.house_rules import rules_from
from potion_ai.support.files.folders import seeds_folder
from potion_ai.support.files.toml_text import parse_toml
from potion_ai.support.files.user_files import read_text
from potion_ai.text_format import reader as text_reader
from potion_ai.text_format.writer import write_game
from tournaments import Plan
from tournaments.planning.suites import load_openings

PASTED, TYPED = (Path(__file__).with_name(name) for name in ("pasted", "typed"))
CLEAN = (PASTED / "clean.txt").read_text(encoding="utf-8")
GAME = text_reader.parse_game(CLEAN)
DECK = (TYPED / "deck.csv").read_text(encoding="utf-8-sig")
PERSIAN = str.maketrans("0123456789,", "۰۱۲۳۴۵۶۷۸۹،")


def wrapped(text, width):
    lines = (
        textwrap.wrap(line, width, break_on_hyphens=False) or [""] for line in text.split("\n")
    )
    return "\n".join(piece for line in lines for piece in line)


@pytest.mark.parametrize("name", ["no-break-spaces", "quoted", "signature", "wrapped", "two-games"])
def test_a_pasted_file_imports_as_the_clean_one(run_potion, tmp_path, name):
    status, output, _ = run_potion("import", PASTED / f"{name}.txt", "--out", tmp_path / "a.potion")
    assert (status, output.count("To see it")) == (0, 1 + (name == "two-games"))
    assert list(read_games(tmp_path / "a.potion")) == [GAME]


def test_a_text_holds_several_games(make_record):
    other = make_record(1)
    assert text_reader.parse_games(f"{CLEAN}\nAnd this:\n{write_game(other)}") == [GAME, other]


@pytest.mark.parametrize(
    "text",
    [
        f"Hi Bo,\n\nlook at this:\n\n{CLEAN}\nWhat do you think?\n> You wrote: hello",
        f"```\n{CLEAN}```\nnice",
        f"Here it is: {CLEAN}",
        textwrap.indent(wrapped(CLEAN, 45), ">> ", lambda line: True) + "\nNice one.",
        wrapped(textwrap.indent(CLEAN, "> ", lambda line: True), 60),
        CLEAN.replace('"deal"', "“deal”").replace(":-", ":–").replace("3. c3e2 ?!", "۳. c۳e۲ ؟!"),
    ],
    ids=[
        "a letter",
        "a block of code",
        "after words",
        "wrapped then quoted",
        "quoted then wrapped",
        "typography",
    ],
)
def test_a_game_survives_other_ways_of_travel(text):
    assert text_reader.parse_game(text) == GAME


@pytest.mark.parametrize("width", range(40, 48))
def test_an_indented_comment_survives_the_narrowest_wrapping(width):
    note = (
        "Too greedy here, I really should have taken the two blue marbles first and left the rest"
    )
    record = dataclasses.replace(GAME, annotations=(Annotation("comment", Place(1), note),))
    assert text_reader.parse_game(wrapped(write_game(record), width)) == record


def test_a_text_that_was_cut_short_is_said_to_lack_moves():
    with pytest.raises(InputError, match="are the last moves missing"):
        text_reader.parse_game(CLEAN[: CLEAN.index("\n20. ")])


@pytest.mark.parametrize("typo", ["\n25. brev5", "\nbrew", "25. brew5\nThanks"])
def test_a_mistyped_last_line_does_not_pass_for_a_greeting(typo):
    with pytest.raises(InputError, match=r"line 3[78]"):
        text_reader.parse_game(CLEAN.replace("25. brew5 0.000029s", typo))


@pytest.mark.parametrize("note", ["Potion game, format 1", "“۱۲” – a\xa0b\u200cc", "--", "a\n```"])
def test_names_and_comments_stay_exactly_as_written(note):
    record = dataclasses.replace(
        GAME, players=[note[:9].strip(), "۲"], annotations=(Annotation("comment", Place(1), note),)
    )
    assert text_reader.parse_game(write_game(record)) == record


def test_notation_and_settings_take_any_scripts_digits_and_signs():
    assert Move.parse("\u200fa۱e３") == Move.parse("a1e3")
    assert Move.parse("end:GBGG") == Move.parse("end:GBGG:-")
    text = str(GAME.start).translate(PERSIAN).replace("-", "—").replace("/", "/\n", 1)
    assert Position.parse(f"“{text}”") == GAME.start
    assert rules_from(["hand‑size=۳", "opening=as–drawn"]) == Rules(hand_size=3, opening="as-drawn")
    assert (
        parse_spec("mcts:sims=۱۰،exploration=۰٫۵").source.settings == "mcts:exploration=0.5,sims=10"
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + DECK.replace("\n", "\r\n"),
        "sep=,\nMy deck,,\n\n"
        + DECK.replace(";", ",").replace("\n", ",\n,,,\n").replace("Red", "RED"),
        "\n".join("\t".join(reversed(line.split(";"))) for line in DECK.splitlines()),
        "#;" + DECK.replace("\n", ";Notes\n", 1).replace("\n", "\n7;", 30).replace(";4;", ";۴,0;"),
    ],
    ids=["as Excel saves it", "title and empty rows", "columns reversed", "more columns"],
)
def test_a_spreadsheet_is_a_deck(tmp_path, text):
    (tmp_path / "deck.CSV").write_bytes(text.encode())
    assert Rules(deck=tmp_path / "deck.CSV") == Rules()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Purple", "Purpel", 'line 1: .*did you mean "purple"'),
        ("Purple", "Violet", 'line 6: "3" stands in unknown column "Violet"'),
        ("Purple", "Red", "there twice"),
        ("Tonic;3;", "Tonic;2.5;", "line 2: red must be a whole number"),
        (";;2;1\n", ";;;1\n", "line 2: its points are missing"),
        ("Points", "Worth", "no row is a header"),
    ],
)
def test_a_doubtful_spreadsheet_is_refused_with_its_line(tmp_path, old, new, cause):
    (tmp_path / "deck.csv").write_text(DECK.replace(old, new, 1))
    with pytest.raises(InputError, match=cause):
        Rules(deck=tmp_path / "deck.csv")


def test_a_deck_may_stand_where_house_rules_do(tmp_path):
    (tmp_path / "a.csv").write_text(DECK.replace("Tonic;3;", "Tonic;4;", 1))
    for deck in (tmp_path / "a.csv", seeds_folder() / "decks" / "apothecary.toml"):
        assert rules_from([str(deck), "players=3"]) == Rules(deck=deck, players=3)


def test_a_file_may_be_a_block_of_code(tmp_path):
    def fenced(name, text):
        (tmp_path / name).write_bytes(f"\r\n```{name[2:]}\r\n{text.strip()}\r\n``` \r\n".encode())
        return tmp_path / name

    assert Rules(deck=fenced("a.csv", DECK)) == Rules()
    assert Rules.load(fenced("a.toml", "hand_size = 3")) == Rules(hand_size=3)
    assert load_openings(fenced("a.txt", str(GAME.start)), Rules()) == (GAME.start,)
    assert text_reader.parse_game(read_text(fenced("a.txt", CLEAN))) == GAME
    with pytest.raises(InputError, match="line 4: red must be a whole number"):
        Rules(deck=fenced("a.csv", DECK.replace("Tonic;3;", "Tonic;2.5;", 1)))


@pytest.mark.parametrize("above", ["", "\n \n"])
def test_a_newer_suite_is_refused_also_under_blank_lines(tmp_path, above):
    (tmp_path / "a.txt").write_text(f"{above}# potion openings 2\n{GAME.start}\n")
    with pytest.raises(InputError, match="version 2 needs a newer"):
        load_openings(tmp_path / "a.txt", Rules())


def test_tournament_files_as_people_write_them():
    assert Plan.load(TYPED / "curly-quotes.toml").names == ["greedy", "random"]
    assert Plan.load(TYPED / "bare-time.toml").until == datetime.time(7)
    levels = Plan.load(TYPED / "levels.toml").bots
    assert [(bot.name, bot.text) for bot in levels] == [
        ("Beginner", "novice:care=0.4"),
        ("Brewer", "greedy"),
    ]
    with pytest.raises(InputError, match=r"line 2: .* backslash"):
        Plan.load(TYPED / "backslash.toml")
    text = "a = ۱۲ # “x”\nb = 0/1\nc = True\nd = “ن\\۲”\ne = '“'\nf = [\n  {g = 1, h = 2},\n]"
    expected = {"a": 12, "b": "0/1", "c": True, "d": "ن\\۲", "e": "“", "f": [{"g": 1, "h": 2}]}
    assert parse_toml(text) == expected


@pytest.mark.posix
def test_a_program_with_windows_line_ends_is_told_so(tmp_path):
    (program := tmp_path / "bot.sh").write_bytes((TYPED / "crlf-program.sh").read_bytes())
    program.chmod(0o755)
    with pytest.raises(BotError, match="CRLF"):
        create_bot(f"exec:{program}")


PIECES = [
    *"\n\n>|#\\\"'“”=,;() ۱\xa0\0",
    *CLEAN.splitlines(keepends=True)[:12],
    "Red;Points\n",
    "--",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_or_is_bad_input(tmp_path, text):
    (tmp_path / "deck.csv").write_bytes(text.encode())
    for read in (text_reader.parse_games, parse_toml, lambda _: Rules(deck=tmp_path / "deck.csv")):
        with contextlib.suppress(ValueError):
            assert read(text) is not None
