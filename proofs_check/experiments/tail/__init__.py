"""`tail`: the series r of Takeuchi's Theorem 1, its remainders, and proved bounds on them."""
