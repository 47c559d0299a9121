"""Exact mathematics: the claim language, and the rules that prove its statements."""
