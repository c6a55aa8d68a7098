"""Train an agent on a `GameBatch` with Stable-Baselines3's MaskablePPO, and try it on `random`.

pip install sb3-contrib
python examples/train_ppo.py --minutes 4
"""

import argparse
import time

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv

from bots import create_bot
from potion_ai import Game, Rules
from potion_ai.env import GameBatch

SCALE = 0.25  # counts of marbles and points go into the network at about the size of its flags


class AgainstRandom(VecEnv):
    """The agent has one seat of each game. It is asked only when it has a choice."""

    render_mode = None

    def __init__(self, games):
        self.batch, self.rng = GameBatch(games, seed=0), np.random.default_rng(0)
        self.rows = np.arange(games)
        self.seats = self.rows % 2
        self.scale = np.full(self.batch.encoding.size, SCALE, np.float32)
        for part in ("tracks", "market", "hands"):
            self.scale[self.batch.encoding.parts[part]] = 1
        self.scale[self.batch.encoding.parts["deck"]] = 0
        seen = spaces.Box(-np.inf, np.inf, self.scale.shape, np.float32)
        super().__init__(games, seen, spaces.Discrete(self.batch.masks.shape[1]))

    def reset(self):
        self.play_the_rest()
        return self.batch.observations * self.scale

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        lead = self.lead()
        shares, ended = self.batch.step(self.actions)
        later_shares, later_ended = self.play_the_rest()
        ended |= later_ended
        # A lead in marbles and points is an early hint of the result, and is taken back at the end.
        result = 2 * (shares + later_shares)[self.rows, self.seats] - 1
        rewards = np.where(ended, result, self.lead()) - lead
        return self.batch.observations * self.scale, rewards, ended, [{} for _ in self.rows]

    def lead(self):
        seen, parts = self.batch.observations, self.batch.encoding.parts
        marbles = seen[:, parts["cauldrons"]].reshape(-1, 2, 5).sum(axis=2)
        worth = 0.04 * marbles + 0.06 * seen[:, parts["scores"]]
        return worth[:, 0] - worth[:, 1]

    def play_the_rest(self):
        """Move at random for the opponent, and wherever the agent has only one move."""
        batch, shares, ended = self.batch, 0, np.zeros(self.num_envs, bool)
        while (due := (batch.movers != self.seats) | (batch.masks.sum(axis=1) == 1)).any():
            actions = np.zeros(self.num_envs, int)
            actions[due] = (batch.masks[due] * self.rng.random(batch.masks[due].shape)).argmax(1)
            more_shares, more_ended = batch.step(actions, where=due)
            shares, ended = shares + more_shares, ended | more_ended
        return shares, ended

    def env_method(self, name, *arguments, **keywords):
        return self.batch.masks.copy()  # all that MaskablePPO asks for

    def get_attr(self, name, indices=None):
        return [None] * self.num_envs

    def env_is_wrapped(self, wrapper, indices=None):
        return [False] * self.num_envs

    def set_attr(self, name, value, indices=None):
        raise AttributeError(name)

    def close(self):
        """There is nothing to release."""


class Likeness(BaseFeaturesExtractor):
    """Adds which marbles of a track share a colour. Explosions depend on that alone."""

    def __init__(self, space):
        tracks, depth = Rules().tracks, Rules().depth
        self.board, self.pairs = (tracks, depth, 5), torch.triu_indices(depth, depth, 1)
        super().__init__(space, space.shape[0] + tracks * len(self.pairs[0]))

    def forward(self, seen):
        board = seen[:, : np.prod(self.board)].unflatten(1, self.board)
        alike = (board[:, :, self.pairs[0]] * board[:, :, self.pairs[1]]).sum(dim=3)
        return torch.cat([seen, 3 * alike.flatten(1)], dim=1)


def score_against_random(model, env, deals=1000):
    """In ordinary games against the product's own `random`, each deal from both seats."""
    encoding, share = env.batch.encoding, 0.0
    for deal, seat in np.ndindex(deals, 2):
        game, rival = Game(seed=deal), create_bot("random", deal)
        while not (position := game.position).is_over:
            moves = position.legal_moves()
            if position.mover != seat or len(moves) == 1:
                game.play(rival.choose(position))
                continue
            seen, mask = encoding.observation(position) * env.scale, encoding.mask(position)
            action, _ = model.predict(seen, action_masks=mask, deterministic=True)
            game.play(encoding.move(action))
        share += (seat in position.winners()) / len(position.winners())
    return share / (2 * deals)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=4)
    end = time.monotonic() + 60 * parser.parse_args().minutes
    env = AgainstRandom(1024)
    settings = {"n_steps": 8, "batch_size": 512, "n_epochs": 2, "gamma": 1.0, "gae_lambda": 0.5}
    layers = {"net_arch": [256, 128], "activation_fn": torch.nn.ReLU}
    layers |= {"features_extractor_class": Likeness}
    model = MaskablePPO("MlpPolicy", env, 1e-3, **settings, policy_kwargs=layers, seed=0)
    model.learn(10**12, callback=lambda *_: time.monotonic() < end)
    score = score_against_random(model, env)
    print(f"After {model.num_timesteps:,} decisions it takes {score:.1%} from random.")


if __name__ == "__main__":
    main()
