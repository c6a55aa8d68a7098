import contextlib
import dataclasses
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from potion_ai import Card, InputError, Rules
from potion_ai.records import Annotation, Forfeit, GameIndex, Place, load_game, save_game
from potion_ai.support.display_text import printable
from potion_ai.text_format.reader import parse_game
from potion_ai.text_format.transfer import export_game, import_games
from potion_ai.text_format.writer import write_game

STORED = Path(__file__).parent / "format-1.txt"
TEXT = STORED.read_text(encoding="utf-8")

awkward = st.lists(
    st.sampled_from([*" \n\r\t\\>|#(\x1b\u2028\xa0\u200c", "\\u0041", "سلام", "🧪", "end:"])
    | st.text(max_size=2),
    max_size=6,
).map("".join)


@settings(max_examples=25)
@given(st.data())
@pytest.mark.slow
def test_any_study_comes_back_unchanged(tmp_path_factory, make_record, open_notebook, data):
    file = tmp_path_factory.mktemp("study") / "a.potion"
    deck = [
        Card((1, n % 3, 0, 0, 1), n, n % 2, data.draw(awkward) if n < 2 else "") for n in range(20)
    ]
    record = make_record(
        data.draw(st.integers(0, 9)),
        data.draw(st.sampled_from([Rules(), Rules(deck=deck, explosions="collision")])),
        [data.draw(awkward), data.draw(awkward)],
        data.draw(st.sampled_from([0, 1, 4, None])),
        tags={data.draw(awkward): data.draw(awkward), "deal": 3},
        forfeit=data.draw(st.none() | st.builds(Forfeit, st.just(1), awkward, awkward)),
    )
    save_game(file, record)
    notebook, place = open_notebook(file), Place()
    for action in data.draw(st.lists(st.sampled_from("pppppbbcmrdu"), min_size=5, max_size=25)):
        place = notebook.tree.nearest(place.parent if action == "b" else place)
        legal = notebook.tree.position(place).legal_moves()
        with contextlib.suppress(InputError):
            if action == "p" and legal:
                place = notebook.play(place, data.draw(st.sampled_from(legal)))
            elif action == "c":
                notebook.comment(place, data.draw(awkward))
            elif action == "m":
                notebook.mark(place, "?!")
            elif action in "rd":
                (notebook.promote if action == "r" else notebook.delete)(place)
            elif action == "u":
                notebook.undo()
    original = load_game(file)
    text = write_game(original)
    assert printable(text, lines=True) == text
    file.with_suffix(".txt").write_bytes(text.encode())
    import_game(file.with_suffix(".txt"), file.with_name("b.potion"))
    assert load_game(file.with_name("b.potion")) == original
    assert write_game(load_game(file.with_name("b.potion"))) == text


def import_game(source, target):
    (done,) = import_games(source, target)
    return done


def test_the_stored_text_of_format_1_is_the_stored_record():
    record = load_game(Path(__file__).parents[1] / "records" / "format-1.potion", 1)
    assert parse_game(TEXT) == record
    assert write_game(record) == TEXT


@pytest.mark.parametrize(
    "save",
    [
        lambda text: ("\ufeff" + text.replace("\n", " \r\n\r\n")).encode(),
        lambda text: text.encode("utf-16"),
        lambda text: re.sub(r"(?m)^ *\d+\..*|^\w+:", lambda m: m[0].upper(), text).encode(),
        lambda text: re.sub(r"(?m)^( *)\d+\. |^(ending|scores):.*", "", text).encode(),
        lambda text: ("# from a friend\n" + text.replace("player: ", "player:\t  ")).encode(),
    ],
)
def test_a_text_as_people_save_it_reads_like_a_clean_one(tmp_path, save):
    (tmp_path / "a.txt").write_bytes(save(TEXT))
    assert load_game(import_game(tmp_path / "a.txt", tmp_path).file) == parse_game(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Potion game, format 1", "Potion game, format 99", "format 99.*upgrade"),
        ("Potion game, format 1", "[Event]", "not a game in text form"),
        ("player: Ada", "playr: Ada", 'line 3: .*did you mean "player"'),
        ("player: Ada\n", "", "need 2"),
        ("player: Ada", "rule: deck=mine.toml", 'line 3: .*"card:"'),
        ("ending: finished", "ending: unfinished", "leave the game finished"),
        ("ending: finished", "ending: forfeit", "loser"),
        ("scores: ", "scores: 9", "lead to the scores"),
        ("\n2. end", "\n2. brew1", r"line \d+: brew1 cannot be played"),
        ("\n2. end", "\n3. end", "this is move 2"),
        ("?!", "?!?", "a mark is one of"),
        ("\n  )\n", "\n  )\n)\n", "closes no variation"),
        ("> Two", "| Two", "no comment was started"),
        ("> Two", "> x\n" * 10_001, "at most 10,000 comments"),
        ("> Two", "\n" * 200_000, "at most 200,000 lines"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(old, new, cause):
    assert old in TEXT
    with pytest.raises(InputError, match=cause):
        parse_game(TEXT.replace(old, new, 1))


lines = st.sampled_from(TEXT.split("\n")) | st.text(max_size=12)
facts = st.builds(
    "{}: {}".format,
    st.sampled_from(["id", "rule", "card", "start", "ending", "loser", "reason", "tags", "scores"]),
    st.text(max_size=9)
    | st.sampled_from(["forfeit", "1", "RR 1 1", "depth=9", '{"a": 1e999}', "[" * 5000]),
)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 2), lines | facts), max_size=3))
def test_a_mangled_text_is_bad_input_or_a_game_that_can_be_saved(tmp_path_factory, changes):
    text = TEXT.split("\n")
    for at, dropped, line in changes:
        text[at : at + dropped] = [line]
    try:
        record = parse_game("\n".join(text))
    except InputError:
        return
    save_game(file := tmp_path_factory.mktemp("fuzz") / "a.potion", record)
    assert write_game(load_game(file)) == write_game(record)


def test_importing_again_adds_only_what_is_new(tmp_path, open_notebook):
    first = import_game(STORED, tmp_path / "shelf")
    open_notebook(first.file).comment(Place(7), "mine")
    (tmp_path / "b.txt").write_text(TEXT.replace("> Better", "> Better\n> theirs"), "utf-8")
    assert import_game(STORED, tmp_path / "shelf") == (first.file, 1, False, 0, [])
    assert import_game(tmp_path / "b.txt", tmp_path / "shelf") == (first.file, 1, False, 1, [])
    notes = [note.text for note in load_game(first.file).notes]
    assert notes == ["Two\nlines", "Better", "theirs", "mine"]


def test_another_game_with_the_same_id_is_not_overwritten(tmp_path, make_record):
    save_game(file := tmp_path / "b.potion", mine := make_record(5, id=parse_game(TEXT).id))
    assert [import_game(STORED, file).is_new for _ in range(2)] == [True, False]
    kept, added = GameIndex(file).games()
    assert kept == mine
    assert dataclasses.replace(added, id=mine.id) == parse_game(TEXT)


def test_a_tournament_takes_no_strange_game_and_an_export_replaces_no_record(file, tmp_path):
    (tmp_path / "tournament.json").write_text("{}")
    with pytest.raises(InputError, match="not of that tournament"):
        import_game(STORED, tmp_path)
    renamed = file.rename(tmp_path / "games.bak")
    with pytest.raises(InputError, match="is not replaced"):
        export_game(parse_game(TEXT), renamed)
    assert len(GameIndex(renamed)) == 1


def test_a_game_that_an_import_would_refuse_is_not_exported(tmp_path, make_record):
    notes = tuple(Annotation("comment", Place(), "\n" * 99_000 + "x", rank) for rank in range(3))
    record = dataclasses.replace(make_record(), annotations=notes)
    with pytest.raises(InputError, match=r"could not be imported again: .* 200,000 lines"):
        export_game(record, tmp_path / "game.txt")
    assert not (tmp_path / "game.txt").exists()
