import contextlib
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots import BotError, create_bot
from bots.external.classes import load_class
from bots.specs.parsing import parse_spec, parse_sweep
from potion_ai import Game, InputError

PICKER = "class Bot:\n def __init__(self, **options): self.options = options\n choose = print\n"


@pytest.mark.parametrize(
    ("spec", "name", "settings"),
    [
        ("greedy", "greedy", "greedy"),
        ("fast=mcts:sims=100", "fast", "mcts:sims=100"),
        (" تند = MCTS: Sims = 100 ,", "تند", "mcts:sims=100"),
        ("mcts:sims=5,exploration=1", "mcts:sims=5,exploration=1", "mcts:exploration=1,sims=5"),
    ],
)
def test_a_spec_has_a_name_and_settings(spec, name, settings):
    bot = parse_spec(spec)
    assert (bot.name, bot.source.settings) == (name, settings)


def test_a_sweep_makes_a_bot_of_each_combination():
    assert [bot.name for bot in parse_sweep("mcts:sims=100,400,exploration=1,2")] == [
        f"mcts:sims={sims},exploration={constant}" for sims in (100, 400) for constant in (1, 2)
    ]
    named = parse_sweep("m=mcts:exploration=1,sims=1,2")
    assert [bot.name for bot in named] == ["m:sims=1", "m:sims=2"]
    assert named[1].text == "mcts:exploration=1,sims=2"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("", "named by a spec"),
        ("gredy", 'did you mean "greedy"'),
        ("mcts:sim=3", 'did you mean "sims"'),
        ("mcts:sims=-1", "sims must be"),
        ("mcts:100", "KEY=VALUE"),
        ("mcts:sims=1,sims=2", "given twice"),
        ("mcts:sims=1,SIMS=2", "given twice"),
        ("mcts:sims=10,000", "write numbers without"),
        ("mcts:sims=1,2", "a sweep of 2 bots"),
        ("mcts:sims=" + ",".join(map(str, range(1, 66))), "at most 64"),
        ("=greedy", "NAME=SPEC"),
        ("x" * 61 + "=greedy", "longer than 60"),
        ("x" * 1001, "longer than 1,000"),
        ("a\x1b=greedy", "control character"),
        ("nowhere.py:Bot", "no such file"),
        (__file__, "name the bot's class"),
        ("exec:", "needs a command"),
        ("exec:'open", "cannot be read"),
        (f"exec:'{__file__}'", "not executable: run chmod"),
    ],
    ids=range(19),
)
def test_a_bad_spec_is_refused_with_its_cause(spec, message):
    with pytest.raises(InputError, match=message):
        create_bot(spec)


PIECES = [*"=:,/~' \\\0é-.", "mcts", "greedy", "exec:", ".py", "sims", "ms", "1", "nan", "x" * 300]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text())
@pytest.mark.slow
def test_any_text_is_bots_or_bad_input(text):
    with contextlib.suppress(InputError):
        for bot in parse_sweep(text):
            assert parse_spec(bot.text).source == bot.source


def test_the_same_seed_gives_the_same_moves():
    def moves(seed):
        game, bot = Game(seed=1), create_bot("random", seed)
        return [game.play(bot.choose(game.position)) for _ in range(8)]

    assert moves(1) == moves(1) != moves(2)


def test_a_class_gets_its_options_as_keywords_also_from_a_path_with_an_equals_sign(tmp_path):
    (file := tmp_path / "rate=3.py").write_bytes(PICKER.replace("\n", "\r\n").encode("utf-8-sig"))
    assert create_bot(f"{file}:Bot").options == {}
    bot = create_bot(f"mine={file}:Bot:n=2,Rate=0.5,fast=true,style=bold")
    assert bot.options == {"n": 2, "Rate": 0.5, "fast": True, "style": "bold"}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("class Bot(", "SyntaxError"),
        ("import no_such_package", "ModuleNotFoundError"),
        ("raise SystemExit", "SystemExit"),
        ("class Bot: pass", "no method choose"),
        ("class Bots: choose = print", 'unknown class "Bot".*Bots'),
        ("class Bot:\n def __init__(self, depth): pass", "missing 1 required"),
    ],
)
def test_a_class_that_cannot_load_says_why(tmp_path, code, message):
    (tmp_path / "mine.py").write_text(code)
    with pytest.raises(BotError, match=message):
        create_bot(f"{tmp_path}/mine.py:Bot")


def test_two_versions_of_a_bot_each_get_their_own_helper(tmp_path):
    for age in ("old", "new"):
        (tmp_path / age).mkdir()
        (tmp_path / age / "bot_helper.py").write_text(f"AGE = {age!r}")
        (tmp_path / age / "bot.py").write_text(f"import bot_helper\n{PICKER} age = bot_helper.AGE")
    loads = [
        load_class(parse_spec(f"{tmp_path}/{age}/bot.py:Bot").source)
        for age in ("old", "new", "old")
    ]
    assert [loaded.build().age for loaded in loads] == ["old", "new", "old"]
    assert loads[0].identity.version == loads[2].identity.version != loads[1].identity.version


def test_an_installed_package_offers_a_bot_by_an_entry_point(tmp_path, monkeypatch):
    (info := tmp_path / "club_bots-1.2.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: club-bots\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text("[potion_ai.bots]\nClubber = club_bots:Bot\n")
    (tmp_path / "club_bots.py").write_text(PICKER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "club_bots", raising=False)
    assert create_bot("clubber:depth=2").options == {"depth": 2}
    assert load_class(parse_spec("clubber").source).identity.version.startswith("1.2 ")
