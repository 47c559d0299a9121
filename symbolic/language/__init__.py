"""The claim language: grammar, tree, scopes and printing. It imports no SymPy."""
