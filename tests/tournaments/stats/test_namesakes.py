import pytest

from tournaments.stats.namesakes import without_folders


@pytest.mark.parametrize(
    ("spec", "short"),
    [
        ("week1/mine.py:Mine", "mine.py:Mine"),
        (r"C:\bots\mine.py:Mine", "mine.py:Mine"),
        (r"C:\Users\Ann Lee/my bots\my bot.py:Mine:depth=2", "my bot.py:Mine:depth=2"),
        (r"champion:weights=d:\nets\a.npz,ms=5", "champion:weights=a.npz,ms=5"),
        ("exec:/usr/bin/perl old/bot.pl", "exec:perl bot.pl"),
        (r"exec:C:\perl\perl.exe D:\old\bot.pl", "exec:perl.exe bot.pl"),
        (r'exec:"C:\Program Files\run.exe" --fast old/book', 'exec:"run.exe" --fast book'),
        ("mcts:sims=100", "mcts:sims=100"),
    ],
)
def test_a_spec_loses_its_folders_and_drives_and_nothing_else(spec, short):
    assert without_folders(spec) == short
