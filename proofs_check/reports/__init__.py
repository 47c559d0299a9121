"""Results as LaTeX and as HTML. Both are filled from the same `entries`."""
