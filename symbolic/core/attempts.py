"""Trying rules in turn, and keeping the cases of a private symbol from the caller."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from symbolic.core.context import Context
from symbolic.core.heads import Symbol
from symbolic.core.stops import Split, Stuck, Undefined

T = TypeVar("T")


def first_result(
    rules: Iterable[Callable[..., T | None]],
    arguments: Sequence[object],
    context: Context,
    *,
    may_refute: bool = False,
) -> T | None:
    """That of the first rule that neither is stuck nor gives None. The others leave no records.

    With `may_refute`, a rule that finds no value speaks of the whole problem, and ends the search.
    """
    for rule in rules:
        try:
            with context.attempt():
                if (value := rule(*arguments)) is not None:
                    return value
        except Stuck as stuck:
            if may_refute and isinstance(stuck, Undefined):
                raise
    return None


@contextmanager
def no_cases_on(
    *symbols: Symbol, reason: str = "a step needs the cases of a bound variable"
) -> Iterator[None]:
    """Nobody takes the cases of a symbol that a rule made up, averages over, or gave a range of its own."""
    try:
        yield
    except Split as split:
        if any(map(split.concerns, symbols)):
            raise Stuck(reason, split.expr) from None
        raise
