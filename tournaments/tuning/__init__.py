"""Tuning a bot's options with Optuna."""
