"""The precise lane: exact rationals where possible, and balls elsewhere."""

from numeric.precise.evaluator import evaluate
from numeric.precise.outcomes import Divergent, DivisionByZero, NoValue, Undefined, Unknown
from numeric.precise.reals import Real, to_text

__all__ = ["Divergent", "DivisionByZero", "NoValue", "Real", "Undefined", "Unknown", "evaluate", "to_text"]
