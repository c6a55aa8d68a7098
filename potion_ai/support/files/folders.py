"""The folders of the cache, of the user's data and of the ready-made files in `seeds`."""

import os
from pathlib import Path

import platformdirs

_APP = "potion-ai"


def cache_folder() -> Path:
    """The folder for data that can be rebuilt, such as kernels. `POTION_CACHE` overrides it."""
    return Path(os.environ.get("POTION_CACHE") or platformdirs.user_cache_path(_APP))


def data_folder() -> Path:
    """The folder for the user's settings and saved games. `POTION_HOME` overrides it."""
    return Path(os.environ.get("POTION_HOME") or platformdirs.user_data_path(_APP))


def seeds_folder() -> Path:
    """The folder of ready-made files: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[2]
    return package / "_seeds" if (package / "_seeds").is_dir() else package.parent / "seeds"


def find_file(name: str | os.PathLike[str], kind: str, beside: Path = Path()) -> Path:
    """Find the user's file `name`, relative to `beside`, or else the one in `seeds/<kind>`.

    If neither exists, return the user's path, so that the error on opening it names what was typed.
    """
    own = beside / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown ~user)
    if os.path.isfile(own):  # noqa: PTH113 (Path's raises for a name that is too long)
        return own
    typed = os.fspath(name).lower().removeprefix(f"seeds/{kind}/")
    ready = (seeds_folder() / kind).glob("*.*")
    return next((file for file in ready if typed in (file.name, file.stem)), own)
