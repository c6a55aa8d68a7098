"""Error messages for an optional dependency (an extra) that is not installed."""

import importlib.metadata
import importlib.util
import re
import sys
from pathlib import Path

from potion_ai.errors import InputError


def require(module: str, extra: str, purpose: str) -> None:
    """Raise an `InputError` if `module`, which comes with `extra`, is not installed."""
    if module not in sys.modules and importlib.util.find_spec(module) is None:
        raise InputError(missing(extra, purpose))


def missing(extra: str, purpose: str) -> str:
    """A message with the command that installs the extra into the running environment."""
    home = Path(sys.prefix)
    packages = " ".join(f'"{package}"' for package in _packages_of(extra))
    if (home / "pipx_metadata.json").exists():
        command = f"pipx inject potion-ai {packages}"
    elif (home / "uv-receipt.toml").exists() or importlib.util.find_spec("pip") is None:
        command = f'uv pip install --python "{sys.executable}" {packages}'
    else:
        command = f'"{sys.executable}" -m pip install {packages}'
    return f'{purpose} needs the extra "{extra}". To add it: {command}'


def _packages_of(extra: str) -> list[str]:
    try:
        lines = importlib.metadata.requires("potion-ai") or []
    except importlib.metadata.PackageNotFoundError:
        lines = []
    marker = re.compile(rf"extra == .{extra}.")
    return [line.partition(";")[0].strip() for line in lines if marker.search(line)] or [
        f".[{extra}]"
    ]
