"""The score of a match, and who played better and who was luckier in it.

A match has one game for each seat. Players change seats, so they are known by name.
"""

from collections.abc import Mapping, Sequence

from bots.analysis.grades import accuracy
from bots.analysis.saved_reviews import deepest_method, review_record
from potion_ai.records import GameRecord
from potion_ai.records.record import share_of
from potion_ai.support.display_text import listed
from potion_ai.support.progress import Progress, no_progress

_ALIKE = 0.02  # smaller differences of accuracy or luck are not worth naming


def match_wins(games: Sequence[GameRecord], names: Sequence[str]) -> dict[str, float]:
    """Each player's wins so far. A shared win is divided among its winners."""
    wins = dict.fromkeys(names, 0.0)
    for game in games:
        for seat, name in enumerate(game.players):
            wins[name] += share_of(game.winners, seat) or 0
    return {name: round(won, 2) for name, won in wins.items()}


def describe_score(games: Sequence[GameRecord], *, is_over: bool) -> str:
    wins = match_wins(games, games[0].players)
    score = ", ".join(f"{name} {wins[name]:g}" for name in _ranked(wins))
    leaders = [name for name, won in wins.items() if won == max(wins.values())]
    if not is_over:
        return f"Match so far: {score}."
    if len(leaders) == len(wins):
        return f"The match is drawn: {score}."
    verb = "shared" if len(leaders) > 1 else "won"
    return f"{listed(leaders)} {verb} the match: {score}."


def judge_match(games: Sequence[GameRecord], progress: Progress = no_progress) -> str:
    """Review the games, and say who played better and who was luckier."""
    reviews = [review_record(it, deepest_method(it), jobs=None, progress=progress) for it in games]
    accuracies, luck = {}, {}
    for name in games[0].players:
        seats = [(it, game.players.index(name)) for it, game in zip(reviews, games, strict=True)]
        grades = (move.grade for it, seat in seats for move in it.moves if move.seat == seat)
        if (found := accuracy(grades)) is not None:
            accuracies[name] = found
        luck[name] = sum(review.player(seat).luck for review, seat in seats) / len(games)
    skill = "There were too few moves to say who played better."
    if len(accuracies) == len(luck):
        figures = ", ".join(f"{name} {accuracies[name]:.0%}" for name in _ranked(accuracies))
        skill = f"{_leader(accuracies) or 'Nobody'} played better. Accuracy: {figures}."
    if not (lucky := _leader(luck)):
        return f"{skill}\nNobody had clearly more luck."
    gain = f"the deals and draws added {luck[lucky]:.0%} a game in winning chances"
    return f"{skill}\n{lucky} had more luck: {gain}."


def _ranked(figures: Mapping[str, float]) -> list[str]:
    return sorted(figures, key=lambda name: -figures[name])


def _leader(figures: Mapping[str, float]) -> str:
    first, second, *_ = _ranked(figures)
    return first if figures[first] - figures[second] >= _ALIKE else ""
