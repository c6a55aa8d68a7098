import pytest

from potion_ai.annotations.notebook import Notebook
from potion_ai.records import GameIndex, save_game


@pytest.fixture
def file(tmp_path, make_record):
    save_game(tmp_path / "a.potion", make_record(1))
    return tmp_path / "a.potion"


@pytest.fixture
def open_notebook(file):
    return lambda path=file: Notebook(GameIndex(path), 0)


@pytest.fixture
def notebook(open_notebook):
    return open_notebook()
