"""Rebalancing: the search for the smallest changes that make a rule set fair."""
