"""Public names whose module is imported on first use, which keeps start-up short."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any


def lazy_names(package: str, exports: Mapping[str, str]) -> Callable[[str], Any]:
    """Make a package's `__getattr__`. `exports` maps each submodule to space-separated names."""
    module_of = {name: module for module, names in exports.items() for name in names.split()}

    def find(name: str) -> Any:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}.{module_of[name]}"), name)

    return find
