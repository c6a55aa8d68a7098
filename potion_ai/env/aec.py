"""One game as a PettingZoo environment."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from potion_ai.env.encoding import Encoding
from potion_ai.errors import InputError, quote
from potion_ai.game import Game
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import checked_seed, derive_seed

_BOUND = 10_000  # larger than any count or score in an observation


class PotionEnv(AECEnv):  # type: ignore[misc]
    """The agents are `player_0`, `player_1`, ... by seat. The reward is the share of the win."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": f"potion_explosion_v{Encoding.version}",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules, render_mode: str | None = None) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f'the render mode is "ansi" or "human", not {quote(render_mode)}')
        self.encoding, self.render_mode = Encoding(rules), render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        actions, size = len(self.encoding.moves), self.encoding.size
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_BOUND, _BOUND, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seed = checked_seed(None)

    @property
    def position(self) -> Position:
        return self._game.position

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Deal the same game as `Game(seed=seed)`. A missing seed is derived from the last one."""
        self._seed = derive_seed(self._seed, "next") if seed is None else checked_seed(seed)
        self._game = Game(self.encoding.rules, self._seed)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self.position.mover]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        mask = self.encoding.mask(self.position) & (seat == self.position.mover)
        observation = self.encoding.observation(self.position, seat)
        return {"observation": observation, "action_mask": mask.astype(np.int8)}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._game.play(self.encoding.move(action))
        self.agent_selection = self.possible_agents[self.position.mover]
        if winners := self.position.winners():
            for seat, agent in enumerate(self.possible_agents):
                self.rewards[agent] = (seat in winners) / len(winners)
                self.terminations[agent] = True
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """Return the position as text. In "human" mode, print it instead, also after each step."""
        if self.render_mode == "human":
            print(self.position)
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
