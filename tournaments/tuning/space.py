"""The options that a tuning run varies, and over which values."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bots.specs.kinds import KINDS, Option
from bots.specs.parsing import BotSpec, parse_spec
from bots.specs.sources import BuiltIn, Program
from potion_ai.errors import InputError, quote, unknown
from potion_ai.support.typed_input import normalize_input

if TYPE_CHECKING:
    from optuna import Trial

MAX_PARAMETERS = 20
MAX_CHOICES = 64

_LARGEST = 1e12
_BUDGETS = ("ms", "sims", "depth")  # more is simply better, so these are tuned only on request
_LOG_SCALE_FROM = 100  # a range uses a log scale if high / low is at least this


@dataclass(frozen=True)
class Parameter:
    """An option, with either a range or choices."""

    name: str
    low: float = 0
    high: float = 0
    is_whole: bool = False
    choices: tuple[str, ...] = ()

    def suggest(self, trial: "Trial") -> str:
        """Ask Optuna for the next value, and format it for a spec."""
        if self.choices:
            return str(trial.suggest_categorical(self.name, self.choices))
        log = self.low > 0 and self.high / self.low >= _LOG_SCALE_FROM
        if self.is_whole:
            return str(trial.suggest_int(self.name, int(self.low), int(self.high), log=log))
        value = trial.suggest_float(self.name, self.low, self.high, log=log)
        # Round to three digits, since games cannot measure smaller differences.
        digits = 2 - math.floor(math.log10(value if log else self.high - self.low))
        return str(min(max(round(value, digits), self.low), self.high))

    @property
    def extremes(self) -> tuple[str, ...]:
        ends = (self.low, self.high)
        return self.choices or tuple(str(int(end) if self.is_whole else end) for end in ends)


def read_space(bot: BotSpec, texts: Sequence[str]) -> tuple[Parameter, ...]:
    """Parse `NAME`, `NAME=LOW..HIGH` or `NAME=A,B,C`. The default is all unset built-in options."""
    if isinstance(bot.source, Program):
        raise InputError("a program takes no options in its spec, so it cannot be tuned")
    options = None
    if isinstance(bot.source, BuiltIn):
        options = KINDS[bot.source.kind].options
        fixed = {*_BUDGETS, *bot.source.options}
        texts = texts or [key for key, o in options.items() if key not in fixed and _has_range(o)]
        if not texts:
            raise InputError(f"{quote(bot.text)} has no option left to tune")
    if not 1 <= len(texts) <= MAX_PARAMETERS:
        raise InputError(
            f"name 1 to {MAX_PARAMETERS} options to tune, as in --param greed=0.0..2.0"
        )
    space = tuple(_read_parameter(text, options) for text in texts)
    first = [(parameter.name, parameter.extremes[0]) for parameter in space]
    parse_spec(with_options(bot, first))
    for parameter in space:
        for value in parameter.extremes:
            parse_spec(with_options(bot, [(parameter.name, value)]))
    return space


def with_options(bot: BotSpec, options: Sequence[tuple[str, str]]) -> str:
    """Return the bot's spec with these options added."""
    text = bot.text.rstrip(":, ")
    separator = "," if "=" in text.rpartition(":")[2] else ":"
    return text + separator + ",".join(f"{key}={value}" for key, value in options)


def _read_parameter(text: str, options: Mapping[str, Option] | None) -> Parameter:
    name, has_values, values = (part.strip() for part in text.partition("="))
    option = None
    if options is not None:
        if (name := name.lower()) not in options:
            raise InputError(unknown("option", name, options))
        option = options[name]
    if not name.isidentifier():
        raise InputError(f"{quote(text)} should look like greed=0.0..2.0 or style=bold,calm")
    if not has_values:
        if option is None or name in _BUDGETS or not _has_range(option):
            raise InputError(f"give {name} a range or choices: {name}=LOW..HIGH or {name}=A,B,C")
        return Parameter(name, option.low, option.high, option.type is int, option.choices)
    if ".." in values and "," not in values:
        return _read_range(name, values, option)
    choices = tuple(dict.fromkeys(choice.strip() for choice in values.split(",")))
    if not 2 <= len(choices) <= MAX_CHOICES or not all(choices) or set(values) & set("=:"):
        raise InputError(f"{quote(text)}: give a range, LOW..HIGH, or 2 to {MAX_CHOICES} choices")
    return Parameter(name, choices=choices)


def _read_range(name: str, text: str, option: Option | None) -> Parameter:
    text = normalize_input(text)
    ends = [end.strip() for end in text.split("..", 1)]
    try:
        low, high = map(float, ends)
    except ValueError:
        low = high = math.nan
    if "..." in text or not -_LARGEST <= low < high <= _LARGEST or high - low < 1 / _LARGEST:
        raise InputError(f"{name}: {quote(text)} should be two numbers, the lower first: 0.5..2.0")
    looks_whole = all(end.lstrip("+-").isdecimal() for end in ends)
    return Parameter(name, low, high, looks_whole and (option is None or option.type is int))


def _has_range(option: Option) -> bool:
    return option.type is not str or bool(option.choices)
