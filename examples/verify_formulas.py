"""Check a formula, find a slip, derive a closed form and run it. No `__main__` guard is needed."""

from pathlib import Path

import numpy as np

import proofs_check

variables = {"d": "integer >= 2", "x": "gaussian(d)"}

moment = proofs_check.check("E(norm(x)^4) == d * (d + 2)", variables)
print(moment)
assert moment.verdict == "proved"

slip = proofs_check.check("E(k(x, x)) == d", using="takeuchi")
print(slip)
assert slip.witness == {"d": 2}

# The experiment runs the formula that was derived, not a copy of it.
kernel = proofs_check.derive("k(x, y)", using="takeuchi")
print(kernel)
x, y = np.array([1.0, 2.0, 0.0]), np.array([0.5, -1.0, 2.0])
weights = np.random.default_rng(0).standard_normal((100_000, 3))
products = np.maximum(weights @ x, 0) * np.maximum(weights @ y, 0)
exact = kernel.to_numpy()(x, y)
print(f"formula {exact:.4f}, network of width {len(weights)}: {products.mean():.4f}")
assert abs(products.mean() - exact) < 5 * products.std() / np.sqrt(len(weights))

report = proofs_check.verify(Path(__file__).with_name("random_features.claims.toml"))
print(report)
assert report
