import pytest

from potion_ai.support.files.replacing import replace_text, replacing


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "kept.txt").write_text("old")
    with pytest.raises(OSError, match=r"kept\.txt"), replacing(path) as file:
        file.write(b"half of the new")
        raise OSError(28, "No space left on device")
    assert [(found.name, found.read_text()) for found in tmp_path.iterdir()] == [
        ("kept.txt", "old")
    ]


@pytest.mark.posix
def test_a_link_and_the_permissions_survive(tmp_path):
    (path := tmp_path / "private.txt").touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(path)
    replace_text(link, "new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
