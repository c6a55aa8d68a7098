import csv
import io
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from potion_ai import InputError
from tournaments.reports import blocks as b
from tournaments.reports.page import Report, render_page
from tournaments.reports.plots import draw
from tournaments.reports.text import to_csv, to_markdown

NAMES = [
    "<script>alert(1)</script>",
    '"><img src=x>',
    "a|b *c* [d](e) `f`",
    "&lt;",
    "{{ 7 }}",
    "سلام 🧪",
    "- x",
    "12. x",
    "# x",
    "a\\|b",
    "---",
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, [name for name, _ in attrs]))

    def handle_data(self, data):
        self.texts.append(data.strip())


def every_block(text):
    return [
        b.Heading(text, text),
        b.Paragraph(text),
        b.Code(text),
        b.Facts([(text, text)]),
        b.Table([text] * 3, [[text, b.Cell(text, "good", text), text]], note=text),
        b.IntervalPlot(text, [b.Span(text, 1, 0, 2)], 0, legend=[text, text]),
        b.LinePlot(text, [b.Line(text, [(0, 1), (1, 2)])], text, marks=[b.Mark(0, 1, text)]),
        b.BarPlot(text, [text], [(text, [1])], text),
    ]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_changes_nothing_in_a_page_but_its_text(name):
    page, plain = (Page(render_page(text, every_block(text), text)) for text in (name, "Ada"))
    assert page.tags == plain.tags
    assert page.texts.count(name) == plain.texts.count("Ada") > 20


@pytest.mark.parametrize("name", NAMES)
def test_a_name_changes_nothing_in_markdown_but_its_text(name):
    reader = MarkdownIt().enable(["table", "strikethrough"])
    page, plain = (Page(reader.render(to_markdown(every_block(text)))) for text in (name, "Ada"))
    assert page.tags == plain.tags
    assert page.texts.count(name) == plain.texts.count("Ada") == 10


def test_a_page_needs_nothing_else_and_holds_no_control_character(tmp_path):
    text = (
        Report("t", every_block("\x1b[2J\ud800\u202e"))
        .write(tmp_path / "a.html")
        .read_text("utf-8")
    )
    assert not re.search("[\x1b\u202e]|<script|<link|src=|url\\(|@import|https?:", text)
    assert "prefers-color-scheme: dark" in text


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-x", "@SUM(A1)", " =1", "\t=1", "\r=1", "a;=1", '"=1']
)
def test_csv_holds_no_formula_however_it_is_split(name):
    text = to_csv([["name", "elo"], [name, -12.5]])
    (_, (cell, elo)) = csv.reader(io.StringIO(text))
    assert elo == "-12.5"
    assert cell.replace("'", "").endswith(name.strip())
    assert not any(part.lstrip(' "').startswith(tuple("=+-@")) for part in cell.split(";"))


def test_csv_leaves_ordinary_names_alone():
    row = ["mcts:sims=100,exploration=0.5", 'say "hi"', "سلام"]
    assert list(csv.reader(io.StringIO(to_csv([row])))) == [row]


def test_a_plot_puts_values_where_its_axis_says():
    svg = ElementTree.fromstring(draw(b.IntervalPlot("t", [b.Span("a", 20, -10, 50)])))
    ticks = {text.text: text.get("x") for text in svg.iter("text")}
    span = svg.find("line[@class='span s0']")
    assert (span.get("x1"), svg.find("circle").get("cx"), span.get("x2")) == (
        ticks["-10"],
        ticks["20"],
        ticks["50"],
    )


@given(st.lists(st.floats(-1e9, 1e9), max_size=5))
def test_any_values_stay_inside_the_picture(values):
    plots = [
        b.IntervalPlot("t", [b.Span("a", value, value, value) for value in values]),
        b.LinePlot("t", [b.Line("a", list(enumerate(values)))]),
        b.BarPlot("t", list(map(str, values)), [("a", values)]),
    ]
    for plot in plots:
        shapes = ElementTree.fromstring(draw(plot))
        places = [float(at) for shape in shapes for key, at in shape.items() if key[-1] in "xy12"]
        assert 0 <= min(places) <= max(places) <= 760


def test_a_page_never_replaces_games_even_by_force(save_results, tmp_path):
    save_results([(0, "ab", [0])])
    games = tmp_path / "games.potion"
    before = games.read_bytes()
    for target, cause in (
        (games, "holds the games"),
        (tmp_path, "is a folder"),
        (games / "new" / "a", "is a file, not a folder"),
    ):
        with pytest.raises(InputError, match=cause):
            Report("t", []).write(target, force=True)
    assert games.read_bytes() == before
