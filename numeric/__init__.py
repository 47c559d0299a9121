"""Numerical evidence: precise and sampled evaluation, spectra and finite-width experiments."""
