import gc
import threading

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots import BotError, create_bot
from bots.external import faults, protocol
from bots.external.hosting import create_host
from bots.specs.parsing import parse_spec
from potion_ai import Game, Rules


@pytest.fixture
def position():
    return Game(Rules(players=3), seed=1).position


@pytest.fixture
def program(tmp_path):
    """The spec of a shell script that runs `on_go` for each move, with the legal moves as $@."""

    def write(on_go, greeting="echo ready 2.0"):
        (tmp_path / "bot.sh").write_text(f"""
            while read word rest; do
                echo $word $rest >> {tmp_path}/heard
                set -- $rest
                case $word in potion) {greeting};; go) {on_go};; esac
            done
        """)
        return f"exec:sh {tmp_path}/bot.sh"

    return write


@pytest.mark.posix
def test_a_program_hears_the_rules_once_and_then_each_position(program, position, tmp_path):
    bot = create_bot(program(r'printf "# hm\n\n %s\r\n" $2'), seed=2**31 + 5)
    bot.set_clock(1.5, None, 0)
    assert bot.choose(position) == bot.choose(position) == position.legal_moves()[1]
    heard = (tmp_path / "heard").read_text().splitlines()
    assert heard[:2] == ["potion 1", "game 5"]
    assert heard[2].startswith("rules players=3 tracks=5 depth=4 ")
    assert [line.split()[:2] for line in heard[3:33]] == [["card", str(n)] for n in range(1, 31)]
    legal = " ".join(map(str, position.legal_moves()))
    assert heard[33:] == ["clock 1.500 - 0.000", f"position {position}", f"go {legal}"] * 2


@pytest.mark.parametrize(
    ("on_go", "reason", "detail"),
    [
        ("echo pass", "nonsense", '"pass" is not a move'),
        (r"printf '\377\376\n'", "nonsense", "is not a move"),
        ("echo end", "illegal move", "end cannot be played"),
        ("echo oops >&2; exit 3", "exit", "status 3\nLast output:\nready 2.0\noops"),
        ("sleep 60 & exit 0", "exit", "status 0"),
        ("kill -SEGV $$", "crash", "SIGSEGV"),
        ("kill -KILL $$", "killed", "SIGKILL"),
        ("yes | tr -d '\\n'", "nonsense", "over 1,000 bytes"),
        ("yes '# more'", "output flood", "# more"),
        ("yes >&2", "output flood", "y\ny"),
    ],
)
@pytest.mark.posix
def test_a_programs_fault_has_its_reason(program, position, on_go, reason, detail):
    with pytest.raises(BotError) as caught:
        create_bot(program(on_go)).choose(position)
    assert caught.value.reason == reason
    assert detail in caught.value.detail


@pytest.mark.parametrize("on_go", ["printf $1", "exec >&- 2>&-"])
@pytest.mark.posix
def test_an_answer_that_never_ends_is_a_timeout(program, position, on_go):
    bot = create_bot(program(on_go))
    bot.set_clock(0.1, None, 0)
    with pytest.raises(BotError, match="flush"):
        bot.choose(position)


@pytest.mark.posix
def test_a_second_answer_is_not_taken_for_the_next_move(program, position):
    bot = create_bot(program(r'printf "%s\n%s\n" $1 $1'))
    bot.choose(position)
    with pytest.raises(BotError, match="unasked"):
        bot.choose(position)


@pytest.mark.posix
def test_a_program_may_say_ready_before_it_is_greeted(tmp_path, position):
    (tmp_path / "bot.sh").write_text(
        "echo ready; while read w m _; do [ $w = go ] && echo $m; done"
    )
    assert create_bot(f"exec:sh {tmp_path}/bot.sh").choose(position) == position.legal_moves()[0]


@pytest.mark.posix
def test_a_program_that_does_not_greet_is_refused(program):
    with pytest.raises(BotError, match='expected "ready"'):
        create_bot(program("echo $1", greeting="echo hello"))


@pytest.mark.posix
def test_a_program_is_kept_across_games_and_started_again_after_a_fault(program, position):
    bot = create_host(parse_spec(program("echo end")).source)
    bot.new_game(1)
    first = bot.pid
    assert bot.identity.version.startswith("2.0 ")
    bot.new_game(2)
    assert bot.pid == first
    with pytest.raises(BotError):
        bot.choose(position)
    bot.new_game(3)
    assert bot.pid != first


@pytest.mark.posix
def test_a_program_ends_with_its_bot_or_on_stop(program, position):
    pid = create_bot(program("echo $1")).pid
    gc.collect()
    assert not psutil.pid_exists(pid)
    bot = create_bot(program("sleep 600"))
    threading.Timer(0.05, bot.stop).start()
    with pytest.raises(BotError):
        bot.choose(position)
    assert not psutil.pid_exists(bot.pid)


PIECES = [
    b"\n",
    b"\r",
    b"#",
    b" ",
    b"a1",
    b"b2",
    b"end",
    b":",
    b"\xff",
    b"\x1c",
    b"ready",
    b"x" * 600,
]


@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=4)).map(b"".join), st.integers(1, 700))
def test_any_output_is_legal_moves_or_a_fault_however_it_is_cut(position, data, size):
    def replies_in(chunks):
        reader, found = protocol.Replies(), []
        try:
            for chunk in chunks:
                reader.feed(chunk)
                found += iter(reader.next, None)
        except BotError as fault:
            found.append(fault.reason)
        return found

    data += b"\n"
    replies = replies_in([data])
    assert replies == replies_in(data[start : start + size] for start in range(0, len(data), size))
    for reply in replies:
        try:
            assert faults.legal_move(reply, position) in position.legal_moves()
        except BotError as fault:
            assert fault.reason in ("nonsense", "illegal move")
        try:
            assert len(protocol.parse_ready(reply)) <= 80
        except BotError as fault:
            assert fault.reason == "nonsense"
