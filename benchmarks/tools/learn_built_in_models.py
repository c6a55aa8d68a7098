"""Write `seeds/models`: a model of each kind of built-in bot, from its games at several tables."""

from benchmarks.parts import built_in_bot, on_all_cores
from bots.kernels import prepare
from bots.opponents.learning import learn_model
from bots.opponents.observations import observe
from potion_ai import Game, Rules
from potion_ai.records import GameRecord
from potion_ai.rules.house_rules import fair_rules
from potion_ai.support.files.folders import seeds_folder

SPECS = {
    "random": "random",
    "novice": "novice",
    "beginner": "novice:care=0.4",
    "apprentice": "novice:care=0.7",
    "greedy": "greedy",
    "expectimax": "expectimax:depth=3",
    "mcts": "mcts:sims=300",
    "champion": "champion:sims=200",
}
TABLES = [Rules()] * 4 + [fair_rules(2)] * 2 + [Rules(players=3), fair_rules(4)]
GAMES = 400


def write_model(name: str) -> None:
    def game_number(number: int) -> tuple[GameRecord, range]:
        game = Game(TABLES[number % len(TABLES)], seed=820_000_000 + number)
        while not game.position.is_over:
            game.play(bot.choose(game.position))
        return GameRecord.of(game, "abcd"[: game.rules.players]), range(game.rules.players)

    bot = built_in_bot(SPECS[name], 0)
    model = learn_model(name, observe(map(game_number, range(GAMES))))
    model.save(seeds_folder() / "models" / f"{name}.model", force=True)
    print(name, model.held_out)


if __name__ == "__main__":
    prepare()
    list(on_all_cores(write_model, SPECS))
