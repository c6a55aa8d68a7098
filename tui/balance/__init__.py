"""The balance screen."""
