"""The champion, prepared for one opponent: a search with that player's model in the other seats.

It also watches the next player's takes. While they make it likelier that the model is of another
player, it leaves the model out, and searches like the plain champion.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np

from bots.evaluation.weights import SHIPPED, load_weights
from bots.opponents import layout as at
from bots.opponents.model import PlayerModel, load_model
from bots.opponents.policy import Policy, new_policy, policy_at, predict, predict_for_search
from bots.players.champion import EXPLORATION, Team, endgame_solver
from bots.players.mcts import Mcts
from bots.players.searcher import Searcher
from bots.processes.cores import usable_cores
from bots.search.context import UNLIMITED, start_budget
from bots.search.opponent import Opponent
from bots.search.player import CHOOSE, RANK, RANK_ALL, Player, clear_search
from potion_ai.engine.compiler.addresses import address_of, call_at, record_at
from potion_ai.engine.compiler.jit import long_entry, routine
from potion_ai.engine.compiler.structs import Struct, assign, clone, field
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import BREW, OVER, TAKE, State
from potion_ai.engine.turn import brewable, cards_due, marbles_due, play, take
from potion_ai.support.seeds import derive_seed

_MOST_TRUST = 0.97
_HALF_TRUSTED_GAMES = 5  # a model that learned from this many games gets half the trust
# The log odds that the model is of this opponent: at the start of a game, and at most.
_PRIOR_ODDS, _MOST_ODDS = 3.0, 4.0
_SLIP = 0.01  # the probability that a well-modelled player makes any other move
_STALE = 0.1  # after the trust changes by this much, the tree is searched anew


class _Preparation(Struct):
    opponent: Opponent = field(Opponent.dtype)  # first, so that both have the same address
    search_entry: int = field("i8")
    most_trust: float = field("f8")
    watched: State = field(State.dtype)  # the next player's position after this bot's last turn


_preparation_at = record_at(_Preparation)


@long_entry
def best_response_entry(player: Player) -> int:
    own, state, tree = _preparation_at(player.tree.opponent), player.position, player.tree
    if player.task == CHOOSE and tree.is_watching and state.phase != BREW:
        tree.surprise = max(tree.surprise + _surprise(player, own), _PRIOR_ODDS - _MOST_ODDS)
        tree.is_watching = 0
    if player.task == CHOOSE or player.task == RANK or player.task == RANK_ALL:
        odds = _PRIOR_ODDS - tree.surprise
        trust = own.most_trust / (1 + math.exp(-odds)) if odds > 0 else 0.0
        is_stale = abs(trust - own.opponent.trust) > _STALE or own.opponent.own_seat != state.mover
        if is_stale or not player.is_table_used:
            clear_search(player)
            own.opponent.trust, own.opponent.own_seat = trust, state.mover
    move = call_at(own.search_entry, player)
    if player.task == CHOOSE:
        _watch_after(player, own, move)
    return move


@routine
def _watch_after(player: Player, own: _Preparation, move: int) -> None:
    """Remember the next player's position, if this move ends the turn without a draw."""
    state, rules, chance = own.watched, player.search.rules, player.search.chance
    assign(state, player.position)
    player.tree.is_watching = 0
    if move != END_MOVE:
        play(state, rules, chance, move)
        if state.phase == OVER or brewable(state, rules):
            return
    if marbles_due(state, rules) + cards_due(state, rules) == 0:
        play(state, rules, chance, END_MOVE)
        player.tree.is_watching = state.phase == TAKE


@routine
def _surprise(player: Player, own: _Preparation) -> float:
    """How much likelier the watched take was for a sound player than for the model, as a log."""
    policy, rules = policy_at(own.opponent.policy), player.search.rules
    start_budget(player.search, UNLIMITED, UNLIMITED)
    predict(own.watched, player.search, policy)
    by_model = by_sound_play = every = 0.0
    for index in range(policy.found.listed.size):
        weight = _soundness(policy, index)
        every += weight
        after = clone(own.watched)
        take(after, rules, policy.found.listed.moves[index])
        if _could_lead_to(after, player.position, rules):
            by_model += policy.probabilities[index]
            by_sound_play += weight
    if by_sound_play == 0:  # this position is not from the same game
        return 0.0
    return -math.log(_SLIP + (1 - _SLIP) * by_model * every / by_sound_play)


@routine
def _soundness(policy: Policy, index: int) -> float:
    return 0.02 + math.exp(6.0 * policy.found.inputs[index, at.FORMS * at.NETWORK + at.VALUE])


@routine
def _could_lead_to(taken: State, now: State, rules: PackedRules) -> bool:
    """Whether the position after a take agrees with what can be seen now."""
    seat = taken.mover
    fits = taken.markers[seat] == now.markers[seat]
    if taken.brewed[seat] == now.brewed[seat]:
        fits &= taken.cauldrons[seat] == now.cauldrons[seat]
    for track in range(rules.tracks if rules.players == 2 else 0):
        fits &= taken.tracks[track] == 0 or taken.tracks[track] == now.tracks[track]
    return fits


class BestResponse(Mcts):
    def __init__(self, seed: int, model: PlayerModel, **options: Any) -> None:
        solver = (
            endgame_solver(seed, options["ms"], options["sims"]) if options.pop("solves") else None
        )
        super().__init__(seed, exploration=EXPLORATION, solver=solver, thorough=True, **options)
        self._policies = new_policy(model.parameters)
        self._shares = np.empty(len(self._edges), np.float32)
        self._preparations = np.zeros(1, _Preparation.dtype)
        own, player = self._preparations[0], self._player
        own["search_entry"], player["entry"] = player["entry"], address_of(best_response_entry)
        own["most_trust"] = _MOST_TRUST * model.games / (model.games + _HALF_TRUSTED_GAMES)
        opponent = own["opponent"]
        opponent["entry"] = address_of(predict_for_search)
        opponent["policy"], opponent["shares"] = (
            self._policies.ctypes.data,
            self._shares.ctypes.data,
        )
        player["tree"]["opponent"] = self._preparations.ctypes.data
        self.size += self._policies.nbytes + self._shares.nbytes


def create_best_response(
    seed: int,
    *,
    against: str | PlayerModel,
    ms: float | None = None,
    sims: int = UNLIMITED,
    search: str | None = None,
    threads: int = 1,
    weights: str | Path = SHIPPED,
) -> Searcher:
    model = against if isinstance(against, PlayerModel) else load_model(against)
    options = {"ms": ms, "sims": sims, "solves": not search, "weights": load_weights(Path(weights))}
    if (threads := threads or usable_cores()) == 1:
        return BestResponse(seed, model, **options)
    return Team([BestResponse(derive_seed(seed, n), model, **options) for n in range(threads)])
