"""A tournament's progress, in words."""

from tournaments.results.folder import Status, describe_progress


def progress_words(status: Status) -> str:
    games, *pace = describe_progress(status)
    return " · ".join([status.state.capitalize(), games, *(pace if status.running else ())])
