"""The commands in the README and the guides print what the pages show."""

import pytest

from docs.transcripts import PAGES, refreshed, without_times

pytestmark = pytest.mark.posix


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_what_its_commands_print(page):
    text = page.read_text("utf-8")
    assert "\n$ potion " in text
    advice = "If the new output is right, run `python docs/transcripts.py`."
    assert without_times(refreshed(text)) == without_times(text), advice


def test_refreshing_replaces_old_output_and_shows_a_failure():
    file = "```text file=a.txt\none\n\ntwo\n\nthree\n```\n"
    page = file + "```console paragraphs=-1\n$ cat a.txt\nold\n$ exit 3\n```"
    shown = "```console paragraphs=-1\n$ cat a.txt\n[…]\n\nthree\n$ exit 3\n[exit status 3]\n```"
    assert refreshed(page) == file + shown


def test_the_comparison_ignores_times_but_no_result():
    row = without_times("1  greedy  +21  54.0%  0.52 ms")
    assert row == without_times("1  greedy  +21  54.0%    1.2 s")
    assert row != without_times("1  greedy  +22  54.0%  0.52 ms")
