import pytest

from potion_ai.records.public import public_name, public_names


@pytest.mark.parametrize(
    ("name", "public"),
    [
        ("/a b/bot.py:Bot:weights=early/m.json", "bot.py:Bot:weights=m.json"),
        ("/runs/lr=0.1/bot.py:Bot", "bot.py:Bot"),
        (r"C:\Users\Ann Lee/my bots\my bot.py:Mine:depth=2", "my bot.py:Mine:depth=2"),
        (r"champion:weights=C:\x\w.npz,ms=5", "champion:weights=w.npz,ms=5"),
        ("AC/DC:book=~/my books/", "AC/DC:book=my books"),
        ("../bot.py:Bot#2", "bot.py:Bot#2"),
        ("/a/bot.py:Bot (2026/Copy of week1 (2))", "bot.py:Bot (2026/Copy of week1 (2))"),
        ("/home/ann/mine", "mine"),
        ("exec:perl /abs/collector.pl --token SECRET", "exec:collector.pl"),
        ("exec:perl /abs/collector.pl --token SECRET#2 (week1)", "exec:collector.pl#2 (week1)"),
        ("bot.py:Bot:depth=2,api_key=SECRET", "bot.py:Bot:depth=2,api_key=…"),
        ("EXEC: /opt/bot --token SECRET.py", "exec:bot"),
        ("exec:env TOKEN=SECRET.js java -jar /a/b.jar", "exec:b.jar"),
        ("exec:sh -c 'cd /home/ann; run SECRET a.py'", "exec:sh"),
        (r"exec:python3 -u /my\ bots/my\ bot.py", 'exec:"my bot.py"'),
        (r'exec:"C:\Program Files\run.exe" --fast old/book', "exec:run.exe"),
    ],
)
def test_a_spec_loses_its_folders_and_arguments(name, public):
    assert public_name(name) == public
    assert public_name(public) == public


@pytest.mark.parametrize(
    "name",
    [
        "AC/DC",
        "mcts:sims=100",
        "greedy#2",
        "mine (week1)",
        "b.py:B:share=1/2",
        "",
        "Zoë :)",
        "\\o/",
    ],
)
def test_an_ordinary_name_is_left_alone(name):
    assert public_name(name) == name


def test_names_that_would_be_the_same_keep_a_relative_folder_or_get_a_number():
    expected = {
        "new/bot.py:Bot": "new/bot.py:Bot",
        "/a/bot.py:Bot": "bot.py:Bot#4",
        "../bot.py:Bot": "bot.py:Bot#3",
        "bot.py:Bot": "bot.py:Bot",
        "bot.py:Bot#2": "bot.py:Bot#2",
        "exec:./run --level 1": "exec:./run",
        "exec:./run --level 2": "exec:./run#2",
        "only/one.py:Bot": "one.py:Bot",
    }
    assert public_names(expected) == expected
    assert public_names(reversed(expected)) == expected
