"""Tuning a bot's options with Optuna: what to vary (`space`), and the matches (`search`)."""
