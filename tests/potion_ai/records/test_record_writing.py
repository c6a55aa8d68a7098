import dataclasses
import subprocess
import sys

import pytest

from potion_ai import InputError, Rules
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import GameIndex, Place, RecordWriter, encode_game, load_game, save_game

APPEND_NOTES = """
import sys
from pathlib import Path
from potion_ai.records import Annotation, Place
from potion_ai.records.codec import Edit
from potion_ai.records.writing import append_edits
for n in range(25):
    note = Annotation("comment", Place(), f"{sys.argv[2]}{n}" + " " * 9000)
    append_edits(Path(sys.argv[1]), {"0" * 16: Edit([note])})
"""


@pytest.mark.parametrize("stub", [slice(1), slice(15), slice(16), slice(-1)])
@pytest.mark.parametrize("zeros", [0, 20_000])
def test_a_writer_takes_away_what_a_crash_left(file, games, make_record, read, stub, zeros):
    last = make_record(9, tags={"deal": 3, "slot": 0})
    cut = encode_game(last)[stub]
    file.write_bytes(file.read_bytes() + (bytes(zeros) or cut))
    RecordWriter(file, Rules()).append(encode_game(last))
    assert read(file) == ([*games, last], [])


def test_a_file_cut_inside_its_first_header_starts_again(file, games, read):
    file.write_bytes(file.read_bytes()[:40])
    RecordWriter(file, Rules()).append(encode_game(games[0]))
    assert read(file) == (games[:1], [])


def test_other_damage_is_left_for_a_person_to_see(file, games):
    file.write_bytes(before := file.read_bytes() + b"something else")
    RecordWriter(file, Rules()).append(encode_game(games[0]))
    assert file.read_bytes().startswith(before)


def test_a_foreign_file_is_never_written_to(tmp_path, games):
    (path := tmp_path / "thesis.txt").write_text("years of work")
    with pytest.raises(InputError, match="left as it is"):
        RecordWriter(path, Rules())
    with pytest.raises(InputError, match="left as it is"):
        save_game(path, games[0])
    assert path.read_text() == "years of work"


def test_a_full_disk_leaves_the_file_as_it_was(file, games):
    resource = pytest.importorskip("resource")
    before, writer = file.read_bytes(), RecordWriter(file, Rules())
    renamed = dataclasses.replace(games[0], players=["a" * 500, "b"])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 100, limits[1]))
    try:
        with pytest.raises(OSError, match=r"games\.potion"):
            writer.append(encode_game(games[0]))
        with pytest.raises(OSError, match=r"games\.potion"):
            save_game(file, renamed)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert file.read_bytes() == before
    assert not list(file.parent.glob("*.draft"))


def test_saving_a_game_again_keeps_its_notes(tmp_path, make_record):
    path = tmp_path / "new" / "a.potion"
    save_game(path, make_record(stop_after=3))
    Notebook(GameIndex(path), 0).comment(Place(2), "so far so good")
    save_game(path, make_record())
    record = load_game(path)
    assert record.moves == make_record().moves
    assert [(note.move, note.text) for note in record.notes] == [(2, "so far so good")]


def test_programs_that_write_at_once_lose_nothing(file, games, read):
    command = [sys.executable, "-c", APPEND_NOTES, str(file)]
    others = [subprocess.Popen([*command, name]) for name in "ab"]
    writer, added = RecordWriter(file, Rules()), 0
    while any(other.poll() is None for other in others):
        if added < 300:
            writer.append(encode_game(dataclasses.replace(games[5], id=f"f{added:015x}")))
            added += 1
        save_game(file, games[1])
    found, damage = read(file)
    assert (len(found), damage) == (len(games) + added, [])
    expected = sorted(f"{name}{n}" for name in "ab" for n in range(25))
    assert sorted(note.text.strip() for note in found[0].notes) == expected
