"""Averages over normal, uniform, Gaussian and spherical variables, in actual coordinates."""

from numeric.precise.averages.blocks import average

__all__ = ["average"]
