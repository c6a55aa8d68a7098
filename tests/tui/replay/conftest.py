import pytest
from textual.pilot import Pilot

from potion_ai import Rules
from potion_ai.records import RecordWriter, encode_game

KEY_HOPS = 6  # from the focused widget up to the app, and on to what its message starts


@pytest.fixture(scope="module")
def games(make_record):
    tables = [["Ada", "Bo"], ["Bo", "Cy"], ["Cy", "Ada"]] * 10
    return [make_record(n, players=t, tags={"deal": n, "slot": 0}) for n, t in enumerate(tables)]


@pytest.fixture
def file(tmp_path, games):
    with RecordWriter(tmp_path / "games.potion", Rules()) as writer:
        writer.append(*map(encode_game, games))
    return writer.path


@pytest.fixture
def replay(start_app, file, games):
    """`async with replay(move) as user`: the first game, on the replay screen."""
    from tui.replay.screen import ReplayScreen

    return lambda move=0, **how: start_app(lambda: ReplayScreen(file, games[0].id, move), **how)


@pytest.fixture(autouse=True)
def quick_clocks(monkeypatch):
    monkeypatch.setattr("tui.common.background.POLL_SECONDS", 0.05)
    monkeypatch.setattr("tui.common.background._MAX_POLLING_SHARE", 0.5)


@pytest.fixture(autouse=True)
def unhurried_keys(monkeypatch):
    """Each key has done its work, on whatever screen it opens, before the next is pressed."""
    press = Pilot.press

    async def one_by_one(pilot, *keys):
        for key in keys:
            await press(pilot, key)
            for _ in range(KEY_HOPS):
                await pilot._wait_for_screen()

    monkeypatch.setattr(Pilot, "press", one_by_one)
