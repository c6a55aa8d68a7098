"""The balance screen: is this deck or house rule fair?"""

from dataclasses import dataclass

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.suggester import SuggestFromList
from textual.widgets import ProgressBar, Select, Static

from bots.specs.parsing import parse_spec
from potion_ai import InputError, Rules
from potion_ai.support.seeds import derive_seed
from tournaments.balance.report import balance_blocks, balance_report, describe_study
from tournaments.balance.rule_sets import read_rule_sets, ready_rule_sets
from tournaments.balance.study import Study, check_size, study_balance
from tournaments.planning.defaults import BALANCE_BOT, BALANCE_DEALS
from tui.common import PotionScreen, safe_content
from tui.common.background import with_progress
from tui.common.forms import Field, Form, row
from tui.report_blocks import render_blocks


@dataclass(frozen=True)
class StudyOptions:
    """The values of the form, as they were typed."""

    first: str = "standard"
    second: str = ""
    players: int = 0  # 0 keeps each rule set's own number
    bot: str = BALANCE_BOT
    deals: int = BALANCE_DEALS

    def rule_sets(self) -> list[tuple[str, Rules]]:
        common = [f"players={self.players}"] if self.players else []
        return read_rule_sets([word for word in (self.first, self.second) if word], common)


class BalanceForm(Form[StudyOptions]):
    AUTO_FOCUS = "#first"

    def __init__(self, options: StudyOptions) -> None:
        super().__init__("Is it fair?")
        self._options = options

    def compose_body(self) -> ComposeResult:
        options, ready = self._options, ready_rule_sets()
        first, second = Field("first", options.first), Field("second", options.second, "nothing")
        first.suggester = second.suggester = SuggestFromList(ready, case_sensitive=False)
        yield row("Rule set", first)
        yield row("Compare with", second)
        sizes = [("as the rule set says", 0), *((str(size), size) for size in (2, 3, 4))]
        menu = Select(sizes, value=options.players, allow_blank=False, compact=True, id="players")
        yield row("Players", menu)
        yield row("Bot", Field("bot", options.bot, BALANCE_BOT))
        yield row("Deals", Field("deals", options.deals, str(BALANCE_DEALS)))
        yield Static(
            "A rule set is a deck file, a file of house rules, rules such as depth=6,hand_size=3, "
            f"or a built-in one: {', '.join(ready)}.",
            classes="muted gap",
        )
        yield from self.form_buttons("Study")

    def read(self) -> StudyOptions:
        players, deals = self.query_one("#players", Select).value, self.number("deals")
        options = StudyOptions(
            self.text("first") or "standard",
            self.text("second"),
            int(str(players)),
            self.text("bot") or BALANCE_BOT,
            BALANCE_DEALS if deals is None else deals,
        )
        check_size(len(options.rule_sets()), options.deals)
        parse_spec(options.bot)
        return options


class BalanceScreen(PotionScreen):
    """Asks for one or two rule sets, plays them on the process pool, and shows the study."""

    HELP = (
        "A bot plays against itself under these rules. The figures show whether a seat or a card "
        "has too large an advantage. Each ± is a 95% interval: more deals make it narrower. The "
        "games are cached, so leaving loses nothing and repeating a study is instant. "
        "`potion balance` does the same on the command line."
    )
    DEFAULT_CSS = """
    BalanceScreen VerticalScroll { padding: 0 1; }
    BalanceScreen #study { max-width: 110; }
    BalanceScreen ProgressBar { width: 100%; padding: 1 2 0 1; display: none; }
    BalanceScreen Bar { width: 1fr; }
    """
    BINDINGS = [
        Binding("enter", "new_study", "New study"),
        Binding("w", "write_report", "Write", tooltip="Write the study, with plots, as HTML"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.title = "Balance"
        self.study: Study | None = None
        self._options = StudyOptions()

    def compose_body(self) -> ComposeResult:
        yield ProgressBar()
        with VerticalScroll():
            yield Static(id="study")

    def on_mount(self) -> None:
        self.action_new_study()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "write_report" or self.study is not None

    def action_new_study(self) -> None:
        self.app.push_screen(BalanceForm(self._options), self._begin)

    def action_write_report(self) -> None:
        study = self.study
        assert study is not None
        tag = derive_seed(str(study.as_dict())) % 16**8
        self.save_report(f"balance-{tag:08x}", balance_report(study).write)

    def _begin(self, options: StudyOptions | None) -> None:
        if options:
            self._options = options
            self._run(options)
        elif not self.study and not self.query_one(ProgressBar).display:
            self.action_back()

    @work(exclusive=True, group="balance")
    async def _run(self, options: StudyOptions) -> None:
        bar, shown = self.query_one(ProgressBar), self.query_one("#study", Static)
        self.study, self.sub_title, bar.display = None, "", True
        self.refresh_bindings()
        bar.update(total=None, progress=0)
        bot, deals = options.bot, options.deals
        try:
            rule_sets = options.rule_sets()
            names = " and ".join(name for name, _ in rule_sets)
            shown.update(safe_content(f"\nPlaying {names}…", lines=True))
            self.study = await with_progress(
                lambda stage: study_balance(
                    rule_sets, bot=bot, deals=deals, progress=stage("Playing")
                ),
                lambda step: bar.update(total=step.total, progress=step.done),
            )
        except (InputError, OSError) as error:
            shown.update(safe_content(f"✗ {error}", "$error", lines=True))
        else:
            self.sub_title = describe_study(self.study)
            shown.update(render_blocks(balance_blocks(self.study)))
        bar.display = False
        self.refresh_bindings()
