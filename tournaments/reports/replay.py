"""A game as one HTML file that opens offline."""

import base64
import dataclasses
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from bots.analysis.commentary import annotations_of, summarize_review
from bots.analysis.game_review import Review
from potion_ai.annotations.tree import GameTree
from potion_ai.records import GameRecord, Place
from potion_ai.records.public import describe_forfeit, public_names
from potion_ai.rules.cards import needs_as_letters
from potion_ai.support.display_text import printable
from potion_ai.support.files.outputs import write_output
from potion_ai.wording import (
    describe_bonuses,
    describe_move,
    describe_result,
    describe_rules,
)
from tournaments.reports.page import PAGE


def write_replay(
    path: Path,
    record: GameRecord,
    review: Review | None = None,
    *,
    public: Mapping[str, str] | None = None,
    force: bool = False,
) -> Path:
    """Write a game's replay page. A review adds the graph, the verdicts and the better lines.

    `public` gives the players' public names, if they must agree with those of another page.
    """
    game = GameTree(record)
    if review:
        game = GameTree(record, annotations_of(review, game))
    public = public or public_names(record.players)
    names = [printable(public[name]) for name in record.players]
    places = [Place(), *(step for step in game.walk() if isinstance(step, Place))]
    numbers = {place: number for number, place in enumerate(places)}
    data = {
        "names": names,
        "depth": record.rules.depth,
        "cards": [
            [printable(card.name), needs_as_letters(card), card.points, card.stars]
            for card in record.rules.deck
        ],
        "nodes": [_node(game, place, numbers, names, review) for place in places],
        "order": [numbers[step] if isinstance(step, Place) else step for step in game.walk()],
        "story": review and summarize_review(review, dataclasses.replace(record, players=names)),
        "graph": review
        and [[numbers[Place(n)], round(own[0], 3)] for n, own in enumerate(review.chances)],
    }
    script, style, page = (
        (Path(__file__).parent / "templates" / f"replay.{kind}").read_text(encoding="utf-8")
        for kind in ("js", "css", "html")
    )
    rules, bonuses = describe_rules(record.rules), describe_bonuses(record.rules, names)
    about = _result(record, names), rules and f"House rules: {rules}", bonuses
    text = jinja2.Template(page, autoescape=True).render(
        title=" vs ".join(names),
        about=" · ".join(filter(None, about)),
        data=Markup(
            json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
        ),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=Markup(style),
        checksum=PAGE.blank,
    )
    return write_output(path, PAGE.fill_in(text), PAGE.objection, force)


def _node(
    game: GameTree, place: Place, numbers: dict[Place, int], names: list[str], review: Review | None
) -> dict[str, Any]:
    position, move = game.position(place), game.move_to(place)
    following = game.following(place)
    node = {
        "number": place.move,
        "back": numbers[place.parent],
        "next": numbers[following or place],
        "tracks": position.tracks,
        "market": position.market,
        "seats": position.seats,
        "scores": position.scores(),
        "mover": None if position.is_over else position.mover,
        "supplies": [len(position.bag), len(position.deck)],
        "comments": [printable(note.text, lines=True) for note in game.comments(place)],
    }
    if move:
        before = game.position(place.parent)
        node |= {
            "move": str(move.bare),
            "mark": game.mark(place),
            "words": f"{names[before.mover]} {printable(describe_move(before, move))}.",
            "takes": move.spots,
        }
        thought = None if place.line else game.record.said.get(place.played - 1)
        if thought and thought.value is not None:  # the bot's printed output stays private
            expects = f", and expected {' '.join(map(str, thought.line))}" if thought.line else ""
            node["words"] = f"{node['words']} It gave itself {thought.value:.0%}{expects}."
    is_played = move is not None and not place.line
    if review and is_played and (grade := review.moves[place.played - 1].grade).is_error:
        cost = f"loses {grade.loss:.0%} of winning chances; best was {grade.best}"
        node["verdict"] = f"{grade.verdict.capitalize()}: {cost}. {grade.reason}"
        node["better"] = grade.best.spots
    return node


def _result(record: GameRecord, names: list[str]) -> str:
    if record.ending == "unfinished":
        return "Unfinished"
    if record.forfeit is None:
        scores = " : ".join(map(str, record.scores))
        return f"{describe_result(names, record.winners)} ({scores})"
    loser = names[record.forfeit.seat]
    if record.ending == "resigned":
        return f"{loser} resigned"
    return f"{loser} forfeited: {printable(describe_forfeit(record.forfeit))}"
