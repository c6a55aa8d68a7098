"""Questions that games answer: reviews, profiles, balance, openings and tuning."""
