"""House rules, cards, decks and their files."""
