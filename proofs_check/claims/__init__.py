"""Claim files: what they hold, how they are read, and where they are found."""
