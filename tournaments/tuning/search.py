"""A tuning run: Optuna's trials, a final among the best, and a test of the winner on fresh deals.

Every match is an ordinary tournament in a folder of its own. The sampler is seeded and reads only
their results, so the same command makes the same trials again and finds them already played.
"""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bots.specs.parsing import BotSpec, parse_spec
from potion_ai.errors import InputError
from potion_ai.rules.house_rules import Rules
from potion_ai.support.extras import missing
from potion_ai.support.files.folders import data_folder
from potion_ai.support.progress import Progress, no_progress
from potion_ai.support.seeds import derive_seed
from tournaments.planning.conditions import conditions
from tournaments.planning.defaults import CONFIRMING_DEALS, TUNING_DEALS, TUNING_TRIALS
from tournaments.planning.plan import Plan
from tournaments.running.runner import run_tournament
from tournaments.stats.intervals import Estimate, plain_figures
from tournaments.stats.standings import read_standings
from tournaments.tuning.space import read_space, with_options

if TYPE_CHECKING:
    from optuna import Study

_FINALISTS = 3
_CANDIDATE, _BASELINE = "candidate", "baseline"


@dataclass(frozen=True)
class Trial:
    """A match of one setting against the baseline."""

    spec: str
    games: int
    score: float
    elo: Estimate  # its lead
    forfeits: int


@dataclass(frozen=True)
class Tuning:
    baseline: str
    folder: str
    trials: tuple[Trial, ...]
    finals: tuple[Trial, ...]
    winner: Trial  # on deals that had no part in choosing it

    @property
    def is_confirmed(self) -> bool:
        return self.winner.elo.low > 0

    def to_json(self) -> dict[str, Any]:
        return {**plain_figures(self), "confirmed": self.is_confirmed}


def tune(
    spec: str,
    parameters: Sequence[str] = (),
    *,
    against: str | None = None,
    rules: Rules | None = None,
    trials: int = TUNING_TRIALS,
    deals: int = TUNING_DEALS,
    confirm: int = CONFIRMING_DEALS,
    seed: int = 0,
    out: Path | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
    prepare: Callable[[], None] | None = None,
) -> Tuning:
    """Tune `spec` against a baseline, which is the bot as it stands unless another is named."""
    bot = parse_spec(spec)
    space, baseline = read_space(bot, parameters), parse_spec(against or spec)
    study = _create_study(seed)
    plan = Plan.of([bot.named(_CANDIDATE), baseline.named(_BASELINE)], rules=rules, seed=seed)
    settings = (*conditions(plan).values(), bot.source.settings, baseline.source.settings, space)
    key = derive_seed(*map(str, settings), deals) % 16**8
    folder = out or data_folder() / "tuning" / f"{key:08x}"
    total = (trials + 2 * min(trials, _FINALISTS)) * deals + confirm
    matches = _Matches(plan, folder, jobs, prepare, lambda done: progress(done, total))

    tried = []
    for number in range(1, trials + 1):
        asked = study.ask()
        options = [(parameter.name, parameter.suggest(asked)) for parameter in space]
        tried.append(matches.play(f"trial-{number:03d}", with_options(bot, options), deals))
        study.tell(asked, tried[-1].score)
    # The best trial is mostly the luckiest, so the best few play again, all on the same deals.
    ranked = dict.fromkeys(trial.spec for trial in sorted(tried, key=lambda trial: -trial.score))
    finals = [matches.play("final", text, 2 * deals) for text in list(ranked)[:_FINALISTS]]
    winner = matches.play("confirmation", max(finals, key=lambda t: t.score).spec, confirm)
    return Tuning(baseline.text, str(folder), tuple(tried), tuple(finals), winner)


@dataclass
class _Matches:
    plan: Plan
    folder: Path
    jobs: int | None
    prepare: Callable[[], None] | None
    progress: Callable[[int], object]
    deals_done: int = 0

    def play(self, stage: str, spec: str, deals: int) -> Trial:
        """Each stage has deals of its own."""
        candidate: BotSpec = parse_spec(spec).named(_CANDIDATE)
        plan = dataclasses.replace(
            self.plan,
            bots=(candidate, self.plan.bots[1]),
            deals=deals,
            seed=derive_seed(self.plan.seed, "tune", stage),
        )
        folder = self.folder / f"{stage}-{derive_seed(spec, deals) % 16**6:06x}"
        run_tournament(
            plan,
            folder,
            jobs=self.jobs,
            progress=lambda run: self.progress(self.deals_done + run.games // plan.games_per_deal),
            prepare=self.prepare,
            report=False,
        )
        self.deals_done += deals
        standings = read_standings(folder)
        line = next(player for player in standings.players if player.name == _CANDIDATE)
        lead = next(met.elo for met in standings.meetings if met.name == _CANDIDATE)
        return Trial(spec, line.games, line.score, lead, line.forfeits)


def _create_study(seed: int) -> "Study":
    try:
        import optuna
    except ImportError:
        raise InputError(missing("tune", "tuning")) from None
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=derive_seed(seed, "sampler") % 2**32)
    return optuna.create_study(direction="maximize", sampler=sampler)
