import pytest

from potion_ai import Rules
from potion_ai.records import RecordWriter, encode_game


@pytest.fixture(scope="module")
def games(make_record):
    """Six games of a tournament, in the order of its schedule."""
    return [make_record(n, tags={"deal": n // 2, "slot": n % 2}) for n in range(6)]


@pytest.fixture
def file(tmp_path, games):
    path = tmp_path / "games.potion"
    with RecordWriter(path, Rules()) as writer:
        writer.append(*map(encode_game, games))
    return path


@pytest.fixture
def read():
    """`read(path)` gives the games and the reports of damage."""
    from potion_ai import read_games

    def read(path):
        damage = []
        return list(read_games(path, damage.append)), damage

    return read
