import pytest

from tournaments.reports import blocks as b
from tournaments.reports.page import Report

pytestmark = pytest.mark.slow

NAMES = [f"expectimax:depth={depth},width=12" for depth in range(6)]
BLOCKS = [
    b.Table(["Bot", "Elo"], [["short", "1"]]),
    b.Table(["Bot", *["Against"] * 24], [["wide", *["50.0%"] * 24]]),
    b.IntervalPlot("Elo", [b.Span(name, n, n - 1, n + 1) for n, name in enumerate(NAMES)]),
    b.LinePlot(
        "Runs", [b.Line(name, [(0, n), (1, 9)]) for n, name in enumerate(NAMES)], x_names="ab"
    ),
    b.BarPlot("Luck", list(map(str, range(40))), [(name, [0.1] * 40) for name in NAMES[:2]]),
]


@pytest.fixture
def page(tmp_path, visit, size):
    return visit(Report("t", BLOCKS).write(tmp_path / "a.html"), size=size)


def test_plots_fit_with_legible_text_and_each_colour_stays_with_its_name(page):
    width = page.viewport_size["width"]
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator("svg:visible").count() == 3
    boxes = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    for text in page.locator("svg:visible text:not(:empty)").evaluate_all(boxes):
        assert 0 <= text["left"] < text["right"] <= width
        assert text["height"] >= 11
    dots, names = (page.locator(f".key {tag}").evaluate_all(boxes) for tag in ("i", "bdi"))
    assert len(dots) == 8
    for dot, name in zip(dots, names, strict=True):
        assert name["top"] <= dot["top"] < name["bottom"]


def test_only_a_table_that_is_cut_says_so(page):
    cue = "all => all.map(each => getComputedStyle(each, '::before').content.includes('Scroll'))"
    page.wait_for_function(f"({cue})([...document.querySelectorAll('.scroll')])[1]")
    assert page.locator(".scroll").evaluate_all(cue) == [False, True]
