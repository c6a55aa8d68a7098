import re

import pytest

from tournaments import Plan, read_standings, run_tournament

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api").expect

# By name, the later week sorts first.
WEEKS = {
    "week9": ["ada=random", "cy=greedy", "bo=novice"],
    "week10": ["ada=greedy", "bo=novice"],
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    for seed, (week, bots) in enumerate(WEEKS.items()):
        run_tournament(Plan.of(bots, deals=6, seed=seed), folder / week, jobs=1, report=False)
    return folder


@pytest.fixture
def site(results, run_potion, tmp_path):
    file = tmp_path / "my #1 site.html"
    flags = "--profiles", "--reviews", 1, "--effort", 0.01, "--jobs", 1
    assert run_potion("standings", results, "--html", file, *flags)[0] == 0
    return file


def test_each_run_has_the_rating_of_the_version_that_played_in_it(results, run_potion):
    standings = read_standings(results)
    assert [(run, sorted(elos)) for run, elos in standings.runs] == [
        ("week9", ["ada", "bo", "cy"]),
        ("week10", ["ada", "bo"]),
    ]
    assert [run.elos["ada"] for run in standings.runs] == [v.elo.value for v in standings.history]
    table = run_potion("standings", results, "--markdown")[1]
    assert re.findall(r"(\w+) †", table) == ["cy"]
    assert "missed the latest run, week10" in table


def test_the_ladder_leads_to_profiles_their_games_and_back(site, visit):
    page = visit(site, size="small")
    weeks = page.locator("figure", has_text="Elo run by run")
    assert weeks.locator("svg:visible circle").count() == 5
    assert sorted(weeks.locator(".key").all_inner_texts()) == ["ada", "bo", "cy"]
    page.tap("a:text('cy †')")
    expect(page.locator("main h1")).to_have_text("Profile of cy")
    page.tap("h2:text('Reviewed games') + div a")
    expect(page.locator("#players")).to_contain_text("cy")
    expect(page.locator("#chances")).to_be_visible()
    page.tap("#leave")
    page.tap("a:text('Ladder')")
    expect(page.locator("h1")).to_have_text("Tournament report")


def test_a_game_worth_seeing_opens_at_its_move_says_why_and_links_back(site, visit):
    page = visit(site, size="phone")
    rows = page.locator("#games + div tr")
    for number in range(rows.count()):
        title, _, why = rows.nth(number).locator("td").all_text_contents()
        rows.nth(number).locator("a").tap()
        expect(page.locator(".remark").first).to_contain_text(f"{title}: {why}")
        if move := re.search(r"move (\d+)", why):
            assert re.match(r"\d+", page.inner_text("#words"))[0] == move[1]
        if title == "Biggest blunder":
            assert "Better was to" in page.inner_text(".verdict")
        page.tap("#leave")
        expect(page.locator("#games")).to_be_in_viewport()
    assert "Biggest blunder" in page.inner_text("#games + div")


def test_profiles_are_replaced_and_removed_only_if_unedited(site, results, run_potion):
    edited, *others = sorted(site.with_name(f"{site.stem}-games").glob("profile-*"))
    edited.write_text("mine")
    assert "is not replaced" in run_potion("standings", results, "--html", site)[2]
    assert run_potion("standings", results, "--html", site, "--force")[0] == 0
    assert (edited.read_text(), [file.exists() for file in others]) == ("mine", [False, False])


def test_every_error_of_a_review_of_many_games_opens_with_its_verdict(
    results, run_potion, tmp_path, visit
):
    flags = "--reviews", 2, "--effort", 0.01, "--jobs", 1, "--html", tmp_path / "a.html"
    run_potion("analyze", results, *flags)
    page = visit(tmp_path / "a.html")
    errors = page.locator("h2:text('The costliest errors') + div tbody tr")
    assert errors.count() > 1
    for row in errors.all():
        game, move, *_, why = row.locator("td").all_text_contents()
        row.locator(".opens").click()
        expect(page.locator("#about")).to_contain_text(f"Game {game}")
        expect(page.locator("#words p").first).to_contain_text(re.compile(rf"^{move}\. "))
        assert why in page.text_content(".verdict")
        page.go_back()
