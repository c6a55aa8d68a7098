"""Numbers as every report writes them."""

from tournaments.reports.blocks import Span, Tone
from tournaments.stats.intervals import Estimate


def signed(value: float) -> str:
    """A whole number with its sign, and zero without one."""
    return f"{round(value):+d}" if round(value) else "0"


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


def points(chances: float) -> str:
    """Winning chances in points, of which a whole game has 100."""
    return f"{100 * chances:.1f}"


def signed_points(chances: float) -> str:
    return f"{100 * chances:+z.1f}"


def whole_percent(share: float | None) -> str:
    return "–" if share is None else f"{share:z.0%}"


def with_margin(estimate: Estimate, style: str = "{:.1%}") -> str:
    """`52.1% ± 2.2%`, or `100.0% (82.5% to 100.0%)` where ± would take a share past its ends."""
    is_share = estimate.low >= 0 and estimate.high <= 1
    if is_share and estimate.margin > min(estimate.value, 1 - estimate.value):
        value, low, high = map(style.format, (estimate.value, estimate.low, estimate.high))
        return f"{value} ({low} to {high})"
    return f"{style.format(estimate.value)} ± {style.format(estimate.margin).lstrip('+')}"


def duration(seconds: float) -> str:
    for unit, size in (("h", 3600), ("min", 60), ("s", 1)):
        if seconds >= size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds * 1000:.{0 if seconds >= 0.01 else 2}f} ms"


def tone_of(estimate: Estimate) -> Tone:
    """Good or bad only where the whole interval lies to one side."""
    return "good" if estimate.low > 0 else "bad" if estimate.high < 0 else ""


def span_of(label: str, estimate: Estimate, series: int = 0) -> Span:
    return Span(label, estimate.value, estimate.low, estimate.high, series)
