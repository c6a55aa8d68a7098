import pytest

from potion_ai import read_games
from potion_ai.records import save_game


@pytest.fixture
def folder(tmp_path, make_record):
    for seed in range(3):
        save_game(tmp_path / "run" / "games.potion", make_record(seed))
    return tmp_path / "run"


@pytest.mark.slow
def test_an_annotated_game_travels_to_another_home(run_potion, folder, home, tmp_path, make_record):
    game = make_record(1)
    other = next(move for move in game.start.legal_moves() if move != game.moves[0])
    notes = ["--text", "[/x]\nسلام", "--mark", "?", "--variation", f"{other} end"]
    assert run_potion("annotate", folder, "--game", 2, "--move", 1, *notes)[0] == 0
    assert run_potion("export", folder, "--game", 2, "--out", tmp_path / "a.txt")[0] == 0
    assert run_potion("import", tmp_path / "a.txt")[0] == 0
    (arrived,) = read_games(home / "games")
    assert arrived == list(read_games(folder))[1]
    assert [(note.move, note.text) for note in arrived.notes] == [(1, "[/x]\nسلام")]
    assert {item.kind for item in arrived.annotations} == {"comment", "mark", "variation"}
    assert run_potion("export", home / "games")[1] == (tmp_path / "a.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("annotate RUN --game 4 --text x", "no game 4"),
        ("annotate RUN --game 1 --move 999 --text x", "no move 999"),
        ("annotate RUN --game 1 --move 1", "say what to add"),
        ("annotate RUN --game 1 --move 1 --text x --mark +-", "a mark is one of"),
        ("annotate RUN --game 1 --move 1 --text x --variation end", "cannot be played"),
        ("export RUN --out RUN/games.potion", "holds the games: name another file"),
        ("import RUN/games.potion", "records, not text"),
        ("import RUN/missing.txt", "cannot be read"),
        ("replay RUN/missing", "cannot be read"),
        ("replay RUN/empty", "no games"),
        ("replay RUN --game 9", "no game 9"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(run_potion, folder, arguments, cause):
    before = (folder / "games.potion").read_bytes()
    (folder / "empty").mkdir()
    status, _, error = run_potion(*(word.replace("RUN", str(folder)) for word in arguments.split()))
    assert (status, cause in error) == (2, True)
    assert (folder / "games.potion").read_bytes() == before


def test_damage_is_reported_apart_from_the_result(run_potion, folder):
    clean = run_potion("export", folder, "--game", 1)[1]
    (file := folder / "games.potion").write_bytes(file.read_bytes()[:-1])
    status, text, error = run_potion("export", folder, "--game", 1)
    assert (status, text, "cut short" in error) == (0, clean, True)


@pytest.mark.slow
def test_a_note_on_a_tournaments_game_survives_its_going_on(run_potion, tmp_path):
    tournament = ["tournament", "greedy", "random", "--jobs", 1, "--out", tmp_path, "--deals"]
    assert run_potion(*tournament, 1)[0] == 0
    assert run_potion("annotate", tmp_path, "--game", 2, "--move", 3, "--text", "kept")[0] == 0
    assert run_potion(*tournament, 2)[0] == 0
    notes = [[(note.move, note.text) for note in game.notes] for game in read_games(tmp_path)]
    assert notes == [[], [(3, "kept")], [], []]
