import dataclasses
import inspect
import pkgutil
from typing import get_args

import pytest

from tui.common.destinations import Page
from tui.navigation import SCREENS


@pytest.mark.parametrize("page", get_args(Page))
def test_every_page_has_a_screen_that_takes_its_fields(page):
    screen_class = pkgutil.resolve_name(SCREENS[page])
    fields = [field.name for field in dataclasses.fields(page)]
    assert list(inspect.signature(screen_class).parameters) == fields
