"""The summary of a turn that every player gets, in Textual's markup."""

HELP_CARD = """\
[b $accent]1 Take[/]     two marbles of one colour, from anywhere on the tracks.
           They go to your cauldron, and those above slide down.

[b $accent]2 Explode[/]  Two neighbours of one colour in a track explode, and
           you get them too. One explosion can set off the next.

[b $accent]3 Brew[/]     any cards you can pay for, from your hand or the market.
           Each star ★ gives a white marble, which pays for any colour.

[b $accent]4 End[/]      Empty tracks and the market are refilled.

[b $primary]The end[/]    A third potion ends the game at once. An empty deck brings
           on a final round, in which you brew from your hand only.

[b $primary]Score[/]      Your potions, +1 a white, −1 a card left in your hand.
[$text-muted]           A card shows ● for a marble you have, ○ for one you lack.[/]"""
