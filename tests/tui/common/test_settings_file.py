import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from potion_ai import InputError
from tui.app import PotionApp
from tui.common.settings import Settings, settings_file
from tui.common.settings_dialog import SettingsDialog


async def test_settings_are_remembered(start_app):
    async with start_app() as user:
        await user.press("s")
        await user.reaches(SettingsDialog)
        await user.press(*"Ada", "tab", "space", "ctrl+s")
    assert Settings.load() == Settings(name="Ada", animations=True)


def test_the_first_versions_file_still_opens():
    shutil.copy(Path(__file__).with_name("settings-v1.json"), settings_file())
    assert Settings.load() == Settings(
        "Ada", False, True, ["person", "greedy"], ["tracks=6"], ["runs/night"]
    )


def test_a_file_with_a_bom_crlf_and_capitals_reads_like_a_clean_one():
    settings_file().write_bytes(b'\xef\xbb\xbf{\r\n"Name": " Ada ",\r\n\r\n"MATCH": true}\r\n')
    assert Settings.load() == Settings(name="Ada", match=True)


async def test_a_damaged_file_gets_a_message_and_the_usual_settings():
    settings_file().write_text('{"match": "[/x]"}')
    async with (app := PotionApp()).run_test(notifications=True) as pilot:
        await pilot.pause()
        assert ['"match" should look like false' in n.message for n in app._notifications] == [True]
        assert app.settings == Settings()
        app.remember(name="Ada")
    assert settings_file().with_suffix(".damaged").read_text() == '{"match": "[/x]"}'


values = st.recursive(st.none() | st.booleans() | st.integers() | st.text(), st.lists, max_leaves=4)
documents = st.dictionaries(st.sampled_from(list(vars(Settings()))), values) | values


@given(documents.map(lambda document: json.dumps(document).encode()) | st.binary())
def test_any_file_gives_settings_or_an_input_error(data):
    settings_file().write_bytes(data)
    try:
        settings = Settings.load()
    except InputError:
        return
    assert list(map(type, vars(settings).values())) == list(map(type, vars(Settings()).values()))


def test_nesting_without_end_is_refused():
    settings_file().write_text("[" * 100_000)
    with pytest.raises(InputError):
        Settings.load()
