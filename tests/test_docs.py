"""The README and the manual, held to the product."""

import importlib
import re
from pathlib import Path

import pytest
import typer

from bots.specs.kinds import KINDS
from tournaments import Plan, run_tournament
from tui.cli import app

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs" / "reference"
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])
SOURCE_FOLDERS = ["potion_ai", "bots", "tournaments", "tui", "seeds", "tests", "benchmarks", "docs"]
EXAMPLES = [
    pytest.param(code, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, code in enumerate(
        re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S), 1
    )
]
COMMANDS = typer.main.get_command(app).commands


@pytest.mark.parametrize("code", EXAMPLES)
@pytest.mark.slow
def test_a_python_example_runs(code, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if "open_spiel" in code:
        pytest.importorskip("pyspiel")
    if "results/night" in code:
        run_tournament(Plan.of(["greedy", "random"], deals=1), "results/night", jobs=1)
    exec(code, {})
    assert bool(capsys.readouterr().out) == ("print(" in code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            prose = re.sub(r"```.*?```", "", linked.read_text("utf-8"), flags=re.S)
            headings = re.findall(r"^#+ (.*)", prose.lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_in_the_manual_use_real_flags(page):
    blocks = re.findall(
        r"```(?:sh|console).*?```|^    [^\n]*", page.read_text("utf-8"), re.S | re.M
    )
    examples = re.sub(r'"[^"\n]*"', "", "\n".join(blocks))
    for name, rest in re.findall(r"^[$ ]{0,8}potion ([a-z-]+)\b([^#\n]*)", examples, re.M):
        flags = {flag for option in COMMANDS[name].params for flag in option.opts}
        assert set(re.findall(r"(?<= )--[a-z-]+", rest.split("   ")[0])) <= flags


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_source_paths_in_the_manual_exist(page):
    folders = "|".join([*SOURCE_FOLDERS, "examples", r"\.ci"])
    paths = re.findall(rf"[` ]((?:{folders})/[\w./-]*)`", page.read_text("utf-8"))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_pages_that_the_source_mentions_exist():
    files = [ROOT / "pyproject.toml"]
    for folder in SOURCE_FOLDERS:
        files += [*(ROOT / folder).rglob("*.py"), *(ROOT / folder).rglob("*.toml")]
    text = "\n".join(file.read_text("utf-8") for file in files)
    mentioned = set(re.findall(r"\bdocs/[\w/-]+\.md", text))
    assert "docs/reference/rules.md" in mentioned
    assert [path for path in mentioned if not (ROOT / path).exists()] == []


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES if page.name != "README.md"]
    assert [path for path in paths if f"]({path})" not in readme] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_in_its_help(name):
    assert f"potion {name}" in COMMANDS[name].help.partition("Example")[2]


@pytest.mark.parametrize("package", ["potion_ai", "bots", "tournaments"])
def test_every_public_name_exists_and_is_listed(package):
    module, listed = importlib.import_module(package), (REFERENCE / "api.md").read_text("utf-8")
    for name in module.__all__:
        assert getattr(module, name).__name__ == name
        assert f"`{name}" in listed


def test_every_built_in_bot_and_option_is_listed():
    listed = (REFERENCE / "bots.md").read_text("utf-8")
    for name, kind in KINDS.items():
        assert all(f"| `{word}` |" in listed for word in (name, *kind.options))


def test_ci_calls_the_readme_test_command():
    (command,) = re.findall(r"^.*pytest$", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8").splitlines()
