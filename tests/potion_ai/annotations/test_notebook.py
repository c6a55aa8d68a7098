import pytest

from potion_ai import IllegalMoveError, InputError, read_games
from potion_ai.records import Place, load_game, save_game


def unplayed(notebook, place):
    """The legal moves at a place that no line has yet."""
    tree = notebook.tree
    return [m for m in tree.position(place).legal_moves() if tree.after(place, m) not in tree]


def branch(notebook, place):
    return notebook.play(place, unplayed(notebook, place)[0])


def texts(file):
    return [(note.move, note.text) for note in load_game(file).notes]


def test_notes_come_back_through_read_games_in_the_order_of_the_moves(notebook, file):
    notebook.comment(Place(5), "late\nand long")
    notebook.comment(Place(), "the game")
    notebook.comment(Place(5), "a second thought")
    notebook.mark(Place(5), "!?")
    (record,) = read_games(file)
    assert [(note.move, note.text) for note in record.notes] == [
        (0, "the game"),
        (5, "late\nand long"),
        (5, "a second thought"),
    ]


def test_a_rewritten_comment_keeps_its_place_and_an_emptied_one_goes(notebook, file):
    for text in ("one", "two", "three"):
        notebook.comment(Place(1), text)
    one, two, _ = notebook.tree.comments(Place(1))
    notebook.comment(Place(1), "first", one)
    notebook.comment(Place(1), " ", two)
    assert texts(file) == [(1, "first"), (1, "three")]


def test_a_move_has_one_mark(notebook, file):
    notebook.mark(Place(1), "!")
    notebook.mark(Place(1), "??")
    assert [item.text for item in load_game(file).annotations] == ["??"]
    notebook.mark(Place(1), "")
    assert load_game(file).annotations == ()


def test_playing_the_games_own_moves_saves_nothing(notebook, file):
    bare = [move.bare for move in notebook.tree.record.moves]
    assert notebook.play(Place(), *bare) == Place(len(bare))
    assert load_game(file).annotations == ()


def test_variations_nest_and_are_read_after_the_move_that_they_replace(notebook, open_notebook):
    take = branch(notebook, Place())
    end = notebook.play(take, "end")
    first, second = branch(notebook, end), branch(notebook, end)
    walked = list(open_notebook().tree.walk())
    assert walked[:10] == [Place(1), "(", take, end, first, "(", second, ")", ")", Place(2)]


def test_promoting_goes_one_fork_at_a_time_and_stops_at_the_main_line(notebook):
    older, newer = branch(notebook, Place()), branch(notebook, Place())
    end = notebook.play(newer, "end")
    first, second = branch(notebook, end), branch(notebook, end)
    notebook.promote(second)
    assert notebook.tree.children(end) == [second, first]
    assert notebook.tree.children(Place()) == [Place(1), older, newer]
    notebook.promote(second)
    assert notebook.tree.children(Place()) == [Place(1), newer, older]
    with pytest.raises(InputError, match="stays the main line"):
        notebook.promote(second)


def test_deleting_takes_the_rest_of_the_line_and_undo_brings_it_back(notebook, file):
    take = branch(notebook, Place())
    end = notebook.play(take, "end")
    notebook.comment(take, "stays")
    notebook.comment(branch(notebook, end), "goes")
    before = load_game(file)
    notebook.delete(end)
    assert (take in notebook.tree, end in notebook.tree) == (True, False)
    assert texts(file) == [(1, "stays")]
    notebook.undo()
    assert load_game(file) == before
    notebook.redo()
    assert texts(file) == [(1, "stays")]


def test_two_windows_on_one_game_lose_nothing(notebook, open_notebook, file):
    notebook.comment(Place(1), "draft")
    shared = branch(notebook, Place())
    other = open_notebook()
    (draft,) = other.tree.comments(Place(1))
    notebook.comment(Place(1), "mine", draft)
    notebook.delete(shared)
    other.comment(Place(1), "yours", draft)
    other.comment(shared, "on a line that the other window deleted")
    assert [text for _, text in texts(file)] == [
        "on a line that the other window deleted",
        "mine",
        "yours",
    ]
    assert notebook.reload()
    assert shared in notebook.tree


def test_a_crash_while_saving_keeps_the_older_text(notebook, open_notebook, file):
    notebook.comment(Place(1), "old")
    notebook.comment(Place(1), "new", notebook.tree.comments(Place(1))[0])
    file.write_bytes(file.read_bytes()[:-3])
    open_notebook().comment(Place(2), "after the crash")
    assert texts(file) == [(1, "old"), (2, "after the crash")]
    assert open_notebook().index.damage == []


def test_a_comment_on_a_move_that_was_taken_back_stays_in_sight(notebook, file, make_record):
    notebook.comment(Place(9), "gone?")
    branch(notebook, Place(8))
    save_game(file, make_record(1, stop_after=3))
    notebook.reload()
    assert [note.text for note in notebook.tree.comments(Place(3))] == ["gone?"]
    assert list(notebook.tree.walk()) == [Place(1), Place(2), Place(3)]


def test_a_refused_change_saves_none_of_its_batch(notebook, file):
    before = file.read_bytes()
    with pytest.raises(IllegalMoveError), notebook.all_or_nothing():
        notebook.comment(Place(1), "fine")
        notebook.play(Place(), "end")
    for attempt, cause in (
        (lambda: notebook.comment(Place(1), " \n"), "empty"),
        (lambda: notebook.comment(Place(1), "x" * 100_001), "at most 100,000"),
        (lambda: notebook.mark(Place(1), "!!!"), "one of"),
        (lambda: notebook.mark(Place(), "!"), "belongs to a move"),
        (lambda: notebook.delete(Place(1)), "cannot be deleted"),
    ):
        with pytest.raises(InputError, match=cause):
            attempt()
    assert file.read_bytes() == before
