"""What every rule works with: SymPy heads, contexts of facts, and the ways of stopping."""
