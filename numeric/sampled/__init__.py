"""Formulas on NumPy arrays, and the Monte Carlo lane."""
