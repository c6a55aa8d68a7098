"""Formatting numbers for reports."""

from tournaments.reports.blocks import Span
from tournaments.stats.intervals import Estimate


def signed(value: float) -> str:
    """Format a whole number with its sign. Zero has no sign."""
    return f"{round(value):+d}" if round(value) else "0"


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


def signed_percent(share: float) -> str:
    return f"{share:+z.1%}"


def whole_percent(share: float | None) -> str:
    return "–" if share is None else f"{share:z.0%}"


def with_margin(estimate: Estimate, style: str = "{:.1%}") -> str:
    """Format as `52.1% ± 2.2%`, or as `100.0% (82.5% to 100.0%)` if ± would pass 0% or 100%."""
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


def span_of(label: str, estimate: Estimate, series: int = 0) -> Span:
    return Span(label, estimate.value, estimate.low, estimate.high, series)
