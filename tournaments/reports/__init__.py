"""Figures made readable: tables and plots that the terminal, Markdown and HTML all show."""

from typing import TYPE_CHECKING

from potion_ai.support.lazy_imports import lazy_names

if TYPE_CHECKING:
    from tournaments.reports.tournament import write_report
else:
    __getattr__ = lazy_names(__name__, {"tournament": "write_report"})

__all__ = ["write_report"]
