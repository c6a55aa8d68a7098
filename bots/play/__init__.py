"""The game loop: move by move for any bots, and compiled where every seat is built in."""
