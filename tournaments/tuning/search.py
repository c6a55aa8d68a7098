"""A tuning run: Optuna's trials, a final among the best, and a test of the winner on fresh deals.

Every match is an ordinary tournament in its own folder. The sampler is seeded and reads only their
results, so running the same command again resumes the run. Optuna is an extra, so it is imported
only when needed.
"""

import contextlib
import dataclasses
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bots.specs.parsing import parse_spec
from potion_ai.errors import InputError
from potion_ai.rules.house_rules import Rules
from potion_ai.support.display_text import counted
from potion_ai.support.extras import missing
from potion_ai.support.files.folders import data_folder
from potion_ai.support.progress import Progress, no_progress
from potion_ai.support.seeds import derive_seed
from tournaments.planning.defaults import CONFIRMING_DEALS, TUNING_DEALS, TUNING_TRIALS
from tournaments.planning.plan import Plan, conditions
from tournaments.reports.blocks import Block, Heading, Paragraph, Table
from tournaments.reports.formatting import percent, with_margin
from tournaments.running.runner import Runner
from tournaments.stats.intervals import Estimate, figures_to_json
from tournaments.stats.standings import read_standings
from tournaments.tuning.space import read_space, with_options

if TYPE_CHECKING:
    from optuna import Study

_FINALISTS = 3
_SHOWN = 10  # trials in a table
_CANDIDATE, _BASELINE = "candidate", "baseline"


@dataclass(frozen=True)
class Trial:
    """A match of one setting against the baseline."""

    spec: str
    games: int
    score: float
    elo: Estimate  # the lead over the baseline
    forfeits: int


@dataclass(frozen=True)
class Tuning:
    baseline: str
    folder: str
    trials: tuple[Trial, ...]
    finals: tuple[Trial, ...]
    winner: Trial  # measured on deals that were not used to choose it

    @property
    def is_confirmed(self) -> bool:
        return self.winner.elo.low > 0

    def as_dict(self) -> dict[str, Any]:
        return {**figures_to_json(self), "confirmed": self.is_confirmed}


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
    """Tune `spec` against the baseline `against`, which by default is the untuned bot."""
    bot = parse_spec(spec)
    space, baseline = read_space(bot, parameters), parse_spec(against or spec)
    study = _create_study(seed)
    plan = Plan.of([bot.named(_CANDIDATE), baseline.named(_BASELINE)], rules=rules, seed=seed)
    settings = (*conditions(plan).values(), bot.source.settings, baseline.source.settings, space)
    key = derive_seed(*map(str, settings), deals) % 16**8
    folder = out or data_folder() / "tuning" / f"{key:08x}"
    total = (trials + 2 * min(trials, _FINALISTS)) * deals + confirm
    deals_done = 0

    def play(stage: str, spec: str, deals: int) -> Trial:
        """Play `spec` against the baseline. Each stage has deals of its own."""
        nonlocal deals_done
        bots = parse_spec(spec).named(_CANDIDATE), plan.bots[1]
        match_folder = folder / f"{stage}-{derive_seed(spec, deals) % 16**6:06x}"
        match_seed = derive_seed(seed, "tune", stage)
        match = dataclasses.replace(plan, bots=bots, deals=deals, seed=match_seed)
        with contextlib.closing(Runner(match, match_folder, jobs, prepare=prepare)) as runner:
            runner.play(lambda run: progress(deals_done + run.games // plan.games_per_deal, total))
        deals_done += deals
        standings = read_standings(match_folder)
        own = next(player for player in standings.players if player.name == _CANDIDATE)
        lead = next(met.elo for met in standings.meetings if met.name == _CANDIDATE)
        return Trial(spec, own.games, own.score, lead, own.forfeits)

    tried = []
    for number in range(1, trials + 1):
        asked = study.ask()
        options = [(parameter.name, parameter.suggest(asked)) for parameter in space]
        tried.append(play(f"trial-{number:03d}", with_options(bot, options), deals))
        study.tell(asked, tried[-1].score)
    # The best trial is often just the luckiest, so the best few play again, all on the same deals.
    ranked = dict.fromkeys(trial.spec for trial in sorted(tried, key=lambda trial: -trial.score))
    finals = [play("final", text, 2 * deals) for text in list(ranked)[:_FINALISTS]]
    winner = play("confirmation", max(finals, key=lambda t: t.score).spec, confirm)
    return Tuning(baseline.text, str(folder), tuple(tried), tuple(finals), winner)


def _create_study(seed: int) -> "Study":
    try:
        import optuna
    except ImportError:
        raise InputError(missing("tune", "tuning")) from None
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=derive_seed(seed, "sampler") % 2**32)
    return optuna.create_study(direction="maximize", sampler=sampler)


def tuning_blocks(tuning: Tuning) -> list[Block]:
    winner = tuning.winner
    lead = f"{with_margin(winner.elo, '{:+z.0f}')} Elo against {tuning.baseline}"
    if tuning.is_confirmed:
        verdict = Paragraph(f"Confirmed: {winner.spec} is {lead}.", "good")
    else:
        verdict = Paragraph(f"Not confirmed: {winner.spec} is {lead}, which shows no gain.", "bad")
    return [
        Heading(f"The best of {counted(len(tuning.trials), 'trial')}"),
        _table(tuning.trials, "These were picked for their scores, so they are too high."),
        Heading("Final"),
        _table(tuning.finals),
        Heading("The winner on fresh deals"),
        _table([winner]),
        verdict,
    ]


def _table(trials: Iterable[Trial], note: str = "") -> Table:
    rows = [
        [t.spec, f"{t.games:,}", percent(t.score), with_margin(t.elo, "{:+z.0f}"), str(t.forfeits)]
        for t in sorted(trials, key=lambda trial: -trial.score)[:_SHOWN]
    ]
    return Table(["Bot", "Games", "Score", "Elo", "Forfeits"], rows, note=note)
