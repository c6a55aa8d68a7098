"""The bot that plays like a modelled player."""

from bots.opponents.model import PlayerModel, load_model
from bots.opponents.policy import Predictor


def create_clone(seed: int, *, model: str | PlayerModel, likeliest: bool = False) -> Predictor:
    found = model if isinstance(model, PlayerModel) else load_model(model)
    return Predictor(seed, found.parameters, likeliest=likeliest)
