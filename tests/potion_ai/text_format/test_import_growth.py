"""Importing many games at once: the work, the result, and an import that is killed."""

import dataclasses

import pytest

from potion_ai.records import Annotation, GameIndex, Place, frames, read_games, save_game, writing
from potion_ai.rules.house_rules import Rules
from potion_ai.text_format.transfer import IMPORTED, import_games
from potion_ai.text_format.writer import write_game


def write_text(folder, records):
    (file := folder / "games.txt").write_text("\n".join(map(write_game, records)), "utf-8")
    return file


def with_note(record, text):
    return dataclasses.replace(record, annotations=(Annotation("comment", Place(1), text),))


@pytest.mark.parametrize("name", ["shelf", "shelf.potion"])
def test_the_saved_games_are_read_as_often_for_many_games_as_for_few(
    tmp_path, make_record, monkeypatch, name
):
    scans, scan = [], frames.scan
    monkeypatch.setattr(frames, "scan", lambda *args: scans.append(1) or scan(*args))

    def count_scans(games):
        target = tmp_path / str(games) / name
        begun = [make_record(seed, stop_after=2) for seed in range(games)]
        import_games(write_text(tmp_path, begun), target)
        longer = [with_note(make_record(seed, stop_after=4), "hm") for seed in range(2 * games)]
        scans.clear()
        done = import_games(write_text(tmp_path, longer), target)
        count = len(scans)
        assert [each.is_new for each in done] == games * [False] + games * [True]
        assert [GameIndex(each.file).load(each.number - 1) for each in done] == longer
        return count

    assert count_scans(20) == count_scans(2)


def test_new_games_share_one_file_whatever_their_rules(tmp_path, make_record):
    games = [make_record(seed, Rules(tracks=3 + seed % 2), stop_after=2) for seed in range(4)]
    (file,) = {done.file for done in import_games(write_text(tmp_path, games), tmp_path / "shelf")}
    assert file.name.startswith(IMPORTED)
    assert list(read_games(file)) == games


def test_a_game_that_a_text_repeats_is_saved_once_with_all_its_notes(tmp_path, make_record):
    begun, longer = make_record(1, stop_after=2), make_record(1, stop_after=4)
    other = make_record(2, stop_after=2, id=begun.id)
    games = [with_note(begun, "one"), with_note(begun, "two"), with_note(longer, "three"), other]
    done = import_games(write_text(tmp_path, 2 * games), tmp_path / "shelf")
    assert [each[1:4] for each in done] == [
        *[(1, True, 1), (1, False, 1), (1, False, 1), (2, True, 0)],
        *[(1, False, 0), (1, False, 0), (1, False, 0), (2, False, 0)],
    ]
    first, second = read_games(tmp_path / "shelf")
    assert [note.text for note in first.notes] == ["one", "two", "three"]
    assert (first.moves, second.moves) == (longer.moves, other.moves)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.99])
def test_an_import_that_was_cut_off_loses_nothing_and_can_be_repeated(tmp_path, make_record, share):
    own, *games = (with_note(make_record(seed, stop_after=2), "hm") for seed in range(5))
    save_game(file := tmp_path / "shelf.potion", own)
    before = file.stat().st_size
    import_games(text := write_text(tmp_path, games), file)
    file.write_bytes(file.read_bytes()[: before + int(share * (file.stat().st_size - before))])
    assert GameIndex(file).load(0) == own
    import_games(text, file)
    assert list(read_games(file)) == [own, *games]


def test_an_import_into_a_folder_leaves_no_half_written_file(tmp_path, make_record, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(writing.os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        import_games(write_text(tmp_path, [make_record(stop_after=2)]), tmp_path / "shelf")
    assert not list((tmp_path / "shelf").glob("*.potion"))
