"""The rules of one table, in words. This does not load the engine."""

from potion_ai.rules.house_rules import Rules, fair_rules
from potion_ai.rules.seat_bonuses import BONUS_LIMITS, by_seat
from potion_ai.rules.stored_rules import rule_pairs
from potion_ai.support.display_text import counted, listed

_ORDINALS = "no first second third fourth fifth sixth seventh eighth ninth tenth"
_CHANGES = {
    "explosions": "only marbles that slide together explode",
    "deck": "the cards are different",
    "tracks": "there are {} tracks",
    "depth": "a track holds {} marbles",
    "marbles_per_colour": "there are {} marbles of each colour",
    "hand_size": "the hand size is {}",
    "market_size": "the market size is {}",
    "potions_to_end": "your {last} potion ends the game",
    "opening": "the tracks may start with pairs",
    "hand_penalty": "a card left in your hand costs {}",
    "marker_points": "each explosion scores {}",
}
_EXPLOSIONS = {
    "sweep": "Two neighbours of one colour in any track explode, and you get them too. One "
    "explosion can set off the next. Of three in a row, two go.",
    "collision": "Two marbles of one colour that slide together explode, and you get them too. "
    "That can go on. A pair that already touches stays.",
}
FINE_PRINT = (
    "If no two marbles share a colour, take any one. You pay with coloured marbles first, which "
    "return to the bag. Hands are not refilled. The final round also starts if all tracks stay "
    "empty. The highest score wins, then the most whites; players still tied share the win."
)


def describe_rules(rules: Rules) -> str:
    """The house rules that are not standard, apart from seat bonuses. Empty if there are none."""
    changed = {key: value for key, value in rules.differences().items() if key not in BONUS_LIMITS}
    if "deck" in changed:
        if rules == fair_rules(rules.players):
            return "fair"
        changed["deck"] = f"{len(rules.deck)} cards"
    return ", ".join(rule_pairs(changed))


def name_of_rules(rules: Rules) -> str:
    """One word: `standard`, `fair` or `house`."""
    if rules == Rules(players=rules.players):
        return "standard"
    return "fair" if describe_rules(rules) == "fair" else "house"


def describe_changes(rules: Rules, *, with_bonuses: bool = True) -> str:
    """A sentence about how these rules differ from the standard ones. Empty if they do not."""
    changed, last = rules.differences(), _ORDINALS.split()[rules.potions_to_end]
    parts = [
        text.format(changed[key], last=last) for key, text in _CHANGES.items() if key in changed
    ]
    if with_bonuses and any(bonus_of(rules, seat) for seat in range(rules.players)):
        parts.append("seats get a bonus")
    return f"{name_of_rules(rules).capitalize()} rules: {listed(parts)}." if parts else ""


def bonus_of(rules: Rules, seat: int) -> str:
    gifts = ("white", rules.starting_whites), ("point", rules.starting_points)
    counts = ((by_seat(bonus, rules.players)[seat], what) for what, bonus in gifts)
    return ", ".join(counted(count, what) for count, what in counts if count)


def describe_set_up(rules: Rules) -> str:
    bonuses = ((seat + 1, bonus_of(rules, seat)) for seat in range(rules.players))
    calm = ", with no two neighbours of one colour" if rules.opening == "calm" else ""
    return (
        f"The bag starts with {rules.marbles_per_colour} marbles of each of five colours. It fills "
        f"{rules.tracks} tracks of {rules.depth} places{calm}. From a deck of {len(rules.deck)}, "
        f"each player gets {counted(rules.hand_size, 'card')} and the market gets "
        f"{rules.market_size}. All cards lie face up."
    ) + "".join(f" Seat {seat} starts with {bonus}." for seat, bonus in bonuses if bonus)


def topics_of(rules: Rules) -> dict[str, str]:
    """The steps of a turn, the end of the game and the score, by their headings."""
    score = ["Your potions", "+1 per white"]
    score += [f"−{rules.hand_penalty} per card left in your hand"] if rules.hand_penalty else []
    score += [f"+{rules.marker_points} per explosion (✸)"] if rules.marker_points else []
    score += ["your seat's bonus"] if any(by_seat(rules.starting_points, rules.players)) else []
    cards = "your hand or the market" if rules.market_size else "your hand"
    return {
        "1 Take": "two marbles of one colour, from anywhere on the tracks. They go to your "
        "cauldron, and those above slide down.",
        "2 Explode": _EXPLOSIONS[rules.explosions],
        "3 Brew": f"any cards you can pay for, from {cards}. Each star ★ gives a white marble, "
        "which pays for any colour.",
        "4 End": "Empty tracks and the market are refilled.",
        "The end": f"A {_ORDINALS.split()[rules.potions_to_end]} potion ends the game at once. An "
        "empty deck starts a final round, in which you brew from your hand only.",
        "Score": f"{', '.join(score)}.",
    }
