import functools
import random
import re
from types import SimpleNamespace

import pytest

from bots import create_bot
from bots.analysis.reasons import ADVICE, CAUSES, explain
from potion_ai import Candidate, Game, Move, Position, Rules


@functools.cache
def greedy(position):
    return create_bot("greedy", seed=0).choose(position)


def reason_for(position, best, played, reply=greedy):
    lines = (tuple(map(Move.parse, words.split())) for words in (played, best))
    candidates = (Candidate(line[0], 0.5, line=line) for line in lines)
    return explain(position, *candidates, SimpleNamespace(reply=reply))


# Cards 1 to 5 need three marbles of one colour: red, blue, green, yellow, purple.
CASES = {
    "a market card for the opponent": (
        "RB/RG/BY/GP/YP 1,27 -:21,22:-:0 R:23,24:-:0 1 take",
        ("a1b1 end", "a2c1 end a1b1 brew1 end"),
        "market",
        "It lets the opponent brew Ember Tonic (card 1) from the market within a round in 12 of "
        "12 trials, against 0 after taking a1b1.",
    ),
    "a market card left lying": (
        "RB/RG/BY/GP/YP 1,27 RRR:21,22:-:0 -:23,24:-:0 1 brew",
        ("brew1 end", "end"),
        "market",
        "the player could brew Ember Tonic (card 1) from the market: 2 points for 3 marbles.",
    ),
    "the race to the third potion": (
        "RB/RG/BY/GP/YP 26,27 -:21,22:-:0 R:1,24:28,29:0 1 take",
        ("a1b1 end", "d2e2 end"),
        "race",
        "It lets the opponent win with the last potion within a round",
    ),
    "a win at once": (
        "RB/RG/BY/GP/YP 26,27 R:1,22:29,30:0 -:23,24:-:0 1 take",
        ("a1b1 brew1", "a2c1 end"),
        "missed_win",
        "Taking a1b1 wins at once, with Ember Tonic (card 1); this move does not.",
    ),
    "a last potion that loses": (
        "RB/RG/BY/GP/YP 26,27 RRR:1:2,3:0 -:23:28,29:0 1 brew",
        ("end", "brew1"),
        "losing_end",
        "It ends the game and loses it, 7 to 21. Ending the turn keeps the game open.",
    ),
    "the next of four players empties the deck": (
        "RB/RG/BY/GP/YP 1,26,27,28 -:2,3,4,5,6,7:-:0 R:8,9,10,11,12:29:0 "
        "-:13,14,15,16,17,18:30:0 -:19,20,21,22,23,24:-:0 1 take",
        ("a1b1 end", "d2e2 end a1b1 brew1 end"),
        "final_round",
        "It leads to seat 2 starting a final round that the player loses",
    ),
    "a take that misses a brew": (
        "RB/RG/BY/GP/YP 26,27 R:1,22:-:0 -:23,24:-:0 1 take",
        ("a1b1 brew1 end", "d2e2 end"),
        "missed_brew",
        "Taking a1b1 collects 2 red, so the player can brew Ember Tonic (card 1) at once",
    ),
    "a brew too early": (
        "RB/RG/BY/GP/YP 26,27 RRR:1,22:-:0 -:23,24:-:0 1 brew",
        ("end", "brew1 end"),
        "early_brew",
        "It brews too early: Ember Tonic (card 1) uses up a potion and 3 marbles.",
    ),
    "an explosion missed": (
        "BRBY/RG/YP/GP/YG 26,27 -:21,22:-:0 -:23,24:-:0 1 take",
        ("a2b1 end", "c1e1 end"),
        "explosions",
        "Taking a2b1 sets off 1 explosion and collects 2 red and 2 blue; this take sets off none.",
    ),
    "an explosion left open": (
        "BRYB/RGP/YPG/GYP/PGY 26,27 -:21,22:-:0 -:23,24:-:0 1 take",
        ("a1a4 end b3e1 end", "a2b1 end a2c1 end"),
        "explosions",
        "It lets the opponent set off 1 explosion by taking a2c1; taking a1a4 allows none.",
    ),
    "the wrong colours": (
        "RBGY/BGYP/GYPR/YPRB/PRBG 6,9 RRRRBBBB:26:1,2:0 -:23,24:-:0 1 take",
        ("a4d1 end a1c4 end b1d3 end", "b4e1 end a1c4 end b1d4 end"),
        "colours",
        "Taking a4d1 collects 2 yellow for",
    ),
    "a colour left to the opponent": (
        "PB/GRB/PGRB/RBG/RYPB 9,14 RR:2,3,12,25:-:0 YY:4,8,23,27:-:0 1 take",
        ("b1c2", "a2b3"),
        "denial",
        "the opponent collects 2 purple marbles within 2 rounds, against 0 after taking b1c2.",
    ),
    "a refill handed over": (
        "B/B/GYP/YPR/PRG 26,27 -:21,22:-:0 -:23,24:-:0 1 take",
        ("c1e3 end", "a1b1 end"),
        "refill",
        "It empties 2 tracks, and the opponent collects about",
    ),
    "two takes that only change places": (
        "RBGY/BGYP/GYPR/YPRB/PRBG 26,27 -:21,22:-:0 -:23,24:-:0 1 take",
        ("a1c4 end b1d4 end", "a1c4 end b1d4 end"),
        "other",
        "In the better line, the player collects 2 red (a1c4); then the opponent collects 2 blue "
        "(b1d4); then the player",
    ),
}


@pytest.mark.parametrize(("text", "lines", "cause", "words"), CASES.values(), ids=CASES)
def test_a_planted_cause_is_named(text, lines, cause, words):
    reason = reason_for(Position.parse(text), *lines)
    assert words in reason.text
    assert reason.cause == cause


def test_whites_are_a_cause_only_if_the_better_line_keeps_them():
    position = Position.parse("RB/YG/BY/GP/YP 26,27 RWW:1,22:-:0 -:23,24:-:0 1 brew")

    def never_brews(position):
        return next(move for move in position.legal_moves() if not move.card)

    cause, text = reason_for(position, "end", "brew1 end", never_brews)
    assert cause == "whites"
    assert text.startswith(
        "It spends 2 whites on Ember Tonic (card 1); ending the turn spends none"
    )
    assert reason_for(position, "end b1c2 end d2e2 brew1", "brew1 end", never_brews).cause != cause


def test_every_cause_has_advice():
    assert set(CAUSES) - set(ADVICE) == {"other"}


def test_a_card_that_only_a_lucky_refill_would_allow_is_no_reason():
    position = Position.parse("BB/GY/GP/YP/GY 1,27 -:21,22:-:0 R:23,24:-:0 1 take")
    assert "Ember Tonic" not in reason_for(position, "b1c1 end", "a1a2 end").text


def test_a_card_that_the_opponent_could_brew_after_both_moves_is_no_reason():
    position = Position.parse("RBG/RGY/BYP/GPB/YPG 1,27 -:21,22:-:0 R:23,24:-:0 1 take")
    reason = reason_for(position, "c3e2 end b3e1 end", "c1d3 end a1b1 brew1 end")
    assert "lets the opponent brew" not in reason.text


@pytest.mark.parametrize(
    ("text", "played"),
    [
        ("RB/RG/BY/GP/YP 26,27 R:1,22:-:0 -:23,24:-:0 1 take", "a1b1 brew1 end"),
        ("RB/RG/BY/GP/YP 26,27 W:1,22:-:0 -:23,24:-:0 1 take", "a1b1 brew1 end"),
        ("RB/RG/BY/GP/YP 26,27 R:1:2,3:0 -:23:28,29:0 1 take", "a1b1 brew1"),
    ],
)
def test_a_take_is_not_blamed_for_the_brew_that_follows_it(text, played):
    reason = reason_for(Position.parse(text), "d2e2 end", played)
    assert reason.cause not in ("early_brew", "whites", "losing_end")


def explosions_of(position, take):
    gained = position.after(take).seats[position.mover].markers
    return gained - position.seats[position.mover].markers


def brewable(position):
    """Every card that some way of playing the mover's turn brews."""
    moves = [move for move in position.legal_moves() if move.kind != "end"]
    return {m.card for m in moves}.union(*(brewable(position.after(move)) for move in moves))


def greedy_turn(position, first=None):
    """The position after a turn. It is None if the turn draws something."""
    seat = position.mover
    while not position.is_over and position.mover == seat:
        move, first = first or greedy(position), None
        if move.kind == "end" and any(position.draws_due()):
            return None
        position = position.after(move)
    return position


def short_by(position, take, card):
    cauldron = position.after(take).seats[position.mover].cauldron
    needs = zip("RBGYP", position.rules.card(card).needs, strict=True)
    return max(sum(max(n - cauldron.count(c), 0) for c, n in needs) - cauldron.count("W"), 0)


def number(word):
    return 0 if word in ("none", "nothing") else int(word)


def missed_explosions(position, played, best, more, fewer):
    assert explosions_of(position, best) == int(more) > number(fewer)
    assert explosions_of(position, played) == number(fewer)


def left_explosions(position, played, best, more, reply, fewer):
    if (after := greedy_turn(position, played)) and (better := greedy_turn(position, best)):
        assert explosions_of(after, reply) == int(more) > number(fewer)
        assert max(explosions_of(better, take) for take in better.legal_moves()) == number(fewer)


def emptied_tracks(position, played, best, count, more, fewer):
    assert position.after(played).tracks.count("") == int(count)
    assert position.after(best).tracks.count("") < int(count)
    assert float(more) > float(fewer)


def allowed_brew(position, played, best, card):
    assert int(card) in brewable(position.after(best)) - brewable(position.after(played))


def nearer_card(position, played, best, card, fewer, more):
    assert short_by(position, best, int(card)) == number(fewer)
    assert short_by(position, played, int(card)) == int(more) > number(fewer)


def market_card(position, played, best, card):
    if position.rules.players == 2 and (better := greedy_turn(position, best)):
        assert int(card) not in brewable(better)


def next_refill(position, played, best):
    def emptier(current, first):
        while after := greedy_turn(current, first):
            if after.is_over:
                return None
            current, first = after, None
        return current.mover

    previous = (position.mover - 1) % position.rules.players
    assert emptier(position, best) == previous != emptier(position, played)


def frequencies(position, played, best, more, fewer):
    assert int(more) - int(fewer) >= 6


CHECKS = {
    r"sets off (\d) explosion.*this take sets off (\w+)": missed_explosions,
    r"set off (\d) explosions? by taking (\w+);.* allows \D*(none|\d)\.$": left_explosions,
    r"It empties (\d) track.* ([\d.]+) marbles after the refill, against ([\d.]+) ": emptied_tracks,
    r"card (\d+)\)[a-z ]* at once; this take does not allow": allowed_brew,
    r"card (\d+)\)\. The player then lacks (\w+) .*against (\d+)": nearer_card,
    r"lets the opponent brew .*card (\d+)\) from the market within a round": market_card,
    r"gets the player the next refill; this move does not": next_refill,
    r"in (\d+) of 12 trials, against (\d+)": frequencies,
}


def verify(position, played, best, text):
    """Replay each claim of a reason, and return the checks that applied."""
    found = {check: re.search(pattern, text) for pattern, check in CHECKS.items()}
    for check, match in found.items():
        if match:
            check(position, played, best, *match.groups())
    return {check for check, match in found.items() if match}


def test_the_claims_of_the_planted_causes_hold_when_replayed():
    checked = set()
    for text, lines, *_ in CASES.values():
        position, (best, played) = Position.parse(text), (Move.parse(it.split()[0]) for it in lines)
        checked |= verify(position, played, best, reason_for(position, *lines).text)
    assert checked == set(CHECKS.values()) - {next_refill}


@pytest.mark.slow
def test_the_claims_about_random_moves_hold_when_replayed():
    checked = set()
    for seed in range(8):
        game, rng = Game(Rules(players=2 + seed // 6), seed), random.Random(seed)
        while not (position := game.position).is_over:
            best, played = greedy(position), rng.choice(position.legal_moves())
            game.play(rng.choice([best, played]))
            if best != played:
                cause, text = reason_for(position, str(best), str(played))
                assert not re.search(r"brew\d|[a-e]\d end\b", text)
                assert played.card or cause not in ("early_brew", "whites", "losing_end")
                checked |= verify(position, played, best, text)
    assert checked >= {missed_explosions, emptied_tracks, allowed_brew, next_refill, frequencies}


def test_the_same_error_gets_the_same_words():
    position = Position.parse(CASES["a refill handed over"][0])
    assert reason_for(position, "c1e3", "a1b1") == reason_for(position, "c1e3", "a1b1")
