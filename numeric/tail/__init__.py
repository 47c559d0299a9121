"""Hypergeometric series, summed with a proved error up to the edge of their disc."""
