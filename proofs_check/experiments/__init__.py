"""The numerical commands, as functions."""
