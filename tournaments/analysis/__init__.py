"""Analysis of many games: reviews in bulk, profiles and highlights."""
