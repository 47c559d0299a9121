"""Vectors without coordinates, and sums over their coordinates."""
