import csv
import dataclasses
import io
import json
from html.parser import HTMLParser

import pytest

from potion_ai import Game, Move, Position
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import GameIndex, GameRecord, Place, save_game


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_the_json_of_a_thrown_game_names_the_blunder(run_potion, lost_game):
    status, out, _ = run_potion("analyze", lost_game[0], "--json")
    document = json.loads(out)
    blunder = {"move": "c2d3", "seat": 0, "best": "a1b1", "loss": 1, "verdict": "blunder"}
    assert status == 0
    assert document["moves"][0].items() >= blunder.items()
    assert [round(player["accuracy"], 2) for player in document["players"]] == [0, 1]
    assert [player["luck"] for player in document["players"]] == [0, 0]


def test_names_and_notes_stay_text_in_the_table_the_csv_and_the_html(
    run_potion, lost_game, tmp_path
):
    path, page = lost_game[0], tmp_path / "review.html"
    note = "@SUM(A1) <script>alert(1)</script>"
    Notebook(GameIndex(path), 0).comment(Place(1), note)
    _, table, _ = run_potion("analyze", path, "--html", page)
    assert "[/x]<b>\ufffd[2J" in table
    assert "\x1b[2J" not in table
    rows = list(csv.DictReader(io.StringIO(run_potion("analyze", path, "--csv")[1])))
    assert (rows[0]["notes"], rows[2]["player"]) == (f"'{note}", "'=1+1")
    shown = Page(page)
    assert note in shown.text
    assert "svg" in shown.tags
    assert not any(text in page.read_text("utf-8") for text in ("<script>alert", "[/x]<b>"))
    assert "src" not in shown.attributes


@pytest.mark.slow
def test_a_tournament_is_analyzed_profiled_and_rated_without_luck(run_potion, tmp_path):
    run, page = tmp_path / "run", tmp_path / "profile.html"
    run_potion(
        "tournament", "greedy", "random", "--deals", 20, "--seed", 1, "--jobs", 1, "--out", run
    )
    quick = "--reviews", 4, "--effort", 0.05

    analysis = json.loads(run_potion("analyze", run, *quick, "--json")[1])
    assert [player["name"] for player in analysis["players"]] == ["greedy", "random"]
    assert len({move["game"] for move in analysis["moves"]}) == 4
    assert "Review of 4 of 40 games" in run_potion("analyze", run, *quick)[1]

    profile = json.loads(run_potion("profile", run, "random", *quick, "--json", "--html", page)[1])
    plain = json.loads(run_potion("standings", run, "--json")[1])["standings"]
    figures = {figure["key"]: figure for figure in profile["figures"]}
    score = figures["score"]
    assert score["player"] == pytest.approx(plain[1]["score"])
    assert score["player_low"] <= score["player"] < score["player_high"]
    assert score["field_low"] < score["field"] <= score["field_high"]
    assert score["player_samples"] == score["field_samples"] == 20
    example = profile["weaknesses"][0]["examples"][0]
    assert "game {game}, move {move}".format(**example) in Page(page).text

    plan = json.loads((run / "tournament.json").read_text())
    plan["bots"].append(plan["bots"][0] | {"name": "late"})
    (run / "tournament.json").write_text(json.dumps(plan))
    document = json.loads(run_potion("standings", run, "--luck", "--json")[1])
    assert "Yet to finish a game: late." in document["warnings"]
    adjusted = document["standings"]
    assert [line["name"] for line in adjusted] == ["greedy", "random"]
    assert adjusted[0]["wins"] != plain[0]["wins"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("analyze {game} --game 2", "there is no game 2"),
        ("analyze {game} --effort nan", "effort must be from"),
        ("analyze {game} --json --csv", "choose one"),
        ("analyze {game} --html {game}", "holds the games"),
        ("analyze {empty}", "there are no games"),
        ("profile {empty} Ada", "there are no games"),
        ("profile {game} Ada", "unknown player"),
        ("standings {empty} --luck", "there are no games"),
    ],
)
def test_bad_input_is_refused_with_its_cause(run_potion, lost_game, home, words, cause):
    status, out, err = run_potion(*(w.format(game=lost_game[0], empty=home) for w in words.split()))
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize("words", ["analyze {}", "profile {} Ada", "standings {} --luck"])
def test_a_users_page_is_refused_before_the_games_are_read(run_potion, tmp_path, words):
    command = (word.format(tmp_path / "absent") for word in words.split())
    (tmp_path / "a.html").write_text("<p>Mine</p>")
    status, _, err = run_potion(*command, "--html", tmp_path / "a.html")
    assert status == 2
    assert "a.html is not replaced" in err


def test_an_interval_keeps_its_three_keys_where_it_has_no_number(run_potion, lost_game):
    path, name = lost_game[0], GameIndex(lost_game[0]).load(0).players[0]
    profile = json.loads(run_potion("profile", path, name, "--effort", 0.05, "--json")[1])
    luck = next(figure for figure in profile["figures"] if figure["key"] == "luck")
    assert (luck["player"], luck["player_low"], luck["player_high"]) == (0, None, None)
    assert profile["history"][0].keys() >= {"rating", "rating_low", "rating_high"}


def test_a_costly_draw_is_explained_in_the_report_and_the_json(run_potion, tmp_path):
    start = Position.parse("B/BG/GYP/YPG/PGY 26,27 YYYYGGGG:13,22:25:0 -:1,24:6,7:0 1 take")
    record = GameRecord.of(Game(start=start), ["Ada", "Bob"])
    moves = tuple(map(Move.parse, ["a1b1", "end:RRRR"]))
    path = tmp_path / "game.potion"
    save_game(path, dataclasses.replace(record, moves=moves, times=(0.0, 0.0)))
    take, end = json.loads(run_potion("analyze", path, "--json")[1])["moves"]
    assert (take["luck_reason"], take["luck_invited"]) == (None, None)
    assert end["luck_reason"].startswith("After this draw, Bob won 12 of 12 trials")
    assert end["luck_invited"] == ("Ada invited the draw" in end["luck_reason"])
    assert "Why the draw hurt" in run_potion("analyze", path)[1]
