"""Limits: from an asymptotic expansion where there is one, and otherwise by extrapolation."""

from numeric.precise.limits.sides import limit

__all__ = ["limit"]
