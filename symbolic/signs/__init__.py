"""Signs of expressions: a quick oracle for every rule, and a slower prover of inequalities."""
