"""Output files, written so that none is ever seen half-finished."""

import os
from pathlib import Path

from symbolic.language.errors import InputError


def write_whole(path: Path, content: bytes) -> None:
    """Whenever the process dies, `path` is either as it was or complete."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
