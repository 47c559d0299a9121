"""Prove, evaluate and sample the formulas of neural-network theory."""
