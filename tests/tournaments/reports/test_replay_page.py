import dataclasses
import shutil

import pytest

from potion_ai import Move, Rules
from potion_ai.records import Annotation, Place, save_game

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium"),
]

NAME, NOTE = "</script><img src=x onerror=alert(1)>", "<b>سلام</b>\n&amp;"


@pytest.fixture
def record(tmp_path, make_record):
    game = make_record(3, players=[NAME, "/home/ada/my bots/mine.py:Mine"])
    other = next(move for move in game.start.legal_moves() if move != game.moves[0])
    notes = (
        Annotation("comment", Place(1), NOTE),
        Annotation("mark", Place(1), "!!"),
        Annotation("variation", Place(0, (other, Move.parse("end")))),
    )
    save_game(tmp_path / "game.potion", record := dataclasses.replace(game, annotations=notes))
    return record


@pytest.fixture
def open_page(tmp_path, run_potion):
    browsers = pytest.importorskip("playwright.sync_api")
    faults, file = [], tmp_path / "game.html"
    with browsers.sync_playwright() as driver:

        def open_page(**device):
            assert run_potion("export", tmp_path / "game.potion", "--html", file)[0] == 0
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(
                **device
            )
            for event in ("pageerror", "console", "dialog"):
                page.on(event, lambda fault: faults.append(fault))
            page.goto(file.as_uri())
            return page

        yield open_page
    assert not faults
    assert file.stat().st_size < 300_000
    assert "/home/ada" not in file.read_text(encoding="utf-8")


def tracks_on(page):
    return tuple(text[1:] for text in page.locator(".track").all_text_contents())


def test_keys_step_through_the_game_and_peoples_text_stays_text(record, open_page):
    page = open_page()
    assert page.title() == f"{NAME} vs mine.py:Mine"
    for position in record.positions()[:8]:
        assert tracks_on(page) == position.tracks
        page.keyboard.press("ArrowRight")
    page.click(f"text=1. {record.moves[0]}!!")
    assert page.locator(".comment").text_content() == NOTE
    page.click(".variation button")
    assert tracks_on(page) == record.start.after(record.annotations[2].line[0]).tracks
    assert not page.locator("#chances").is_visible()


def test_the_seats_bonuses_show_at_the_end_too(tmp_path, make_record, open_page):
    save_game(tmp_path / "game.potion", make_record(3, rules=Rules(starting_points=(0, 3))))
    page = open_page()
    page.click("#last")
    assert page.get_by_text("Seat bonus: 3 points for").is_visible()


def test_on_a_phone_taps_and_the_reviews_graph_move_through_it(
    record, open_page, run_potion, tmp_path
):
    run_potion("analyze", tmp_path / "game.potion")
    page = open_page(viewport={"width": 360, "height": 700}, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.tap("#last")
    assert tracks_on(page) == record.positions()[-1].tracks
    assert page.locator("figcaption").text_content().endswith(f": {100 * (0 in record.winners)}%")
    page.tap("svg", position={"x": 1, "y": 20})
    assert tracks_on(page) == record.start.tracks
    page.locator("#moves button", has_text="??").first.dispatch_event("click")
    assert page.locator(".verdict").text_content().startswith("Blunder: loses")
    number = int(page.locator("#moves .here").text_content().split(".")[0])
    assert tracks_on(page) == record.positions()[number - 1].tracks
    assert page.locator(".taken").count() == len(record.moves[number - 1].spots)
    assert page.locator(".better").count() == 2
