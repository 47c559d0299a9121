"""A Greek letter and its name in Latin letters are two spellings of one name."""

import unicodedata
from collections.abc import Collection
from functools import lru_cache


@lru_cache(maxsize=4096)
def spelled_out(name: str) -> str:
    """ρ as rho and μ0 as mu0, so that either spelling finds the other's declaration."""
    return "".join(_spelled_letter(letter) for letter in name)


def _spelled_letter(letter: str) -> str:
    words = unicodedata.name(letter, "").split()
    if words[:1] != ["GREEK"]:
        return letter
    word = words[-1].replace("LAMDA", "LAMBDA")
    return word.capitalize() if "CAPITAL" in words else word.lower()


def find(name: str, names: Collection[str]) -> str | None:
    if name in names:
        return name
    return next((other for other in names if spelled_out(other) == spelled_out(name)), None)
