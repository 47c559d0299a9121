"""Where claims come from: files, folders and the bundled papers."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeAlias

from proofs_check.claims.building import claim_file, preamble
from proofs_check.claims.model import ClaimFile
from proofs_check.claims.reading import read_text, toml_table
from proofs_check.defaults import SUFFIX
from symbolic.language.errors import InputError, suggestion, within

Source: TypeAlias = str | os.PathLike[str]

BUNDLED = {path.name.removesuffix(SUFFIX): path for path in Path(__file__).parents[1].glob(f"*/*{SUFFIX}")}
PAPERS = ("takeuchi", "ghorbani")


def load(source: Source) -> ClaimFile:
    """A bundled paper by its name, or a claim file or a .tex file by its path."""
    return claim_file(*_read(source))


def load_scope(source: Source | None) -> ClaimFile:
    """The declarations, definitions and symbols alone. Those of no source are empty."""
    name, table, _ = ("", {}, ()) if source is None else _read(source)
    return preamble(name, table)


def load_all(sources: Iterable[Source], only: Sequence[str] = ()) -> tuple[ClaimFile, ...]:
    """The files of all sources, each once, or else the papers; with `only`, the claims of those ids."""
    found = [each for source in list(sources) or PAPERS for each in _files_in(source)]
    files = tuple(map(load, {_locate(each)[1].resolve(): each for each in found}.values()))
    if not any(file.claims for file in files):
        remedy = "A claim starts with a line [[claim]], or in a .tex file with `% claim:`."
        raise InputError("holds no claims", remedy).within(files[0].name)
    return _selected(files, only) if only else tuple(file for file in files if file.claims)


def _selected(files: Sequence[ClaimFile], only: Sequence[str]) -> tuple[ClaimFile, ...]:
    ids = {claim.id for file in files for claim in file.claims}
    chosen: set[str] = set()
    for pattern in only:
        matching = {pattern} & ids or {id for id in ids if fnmatchcase(id, pattern)}
        if not matching:
            raise InputError(
                f"no claim has the id `{pattern}`", suggestion(pattern, ids, "Nothing is selected.")
            )
        chosen |= matching
    kept = (replace(file, claims=tuple(each for each in file.claims if each.id in chosen)) for file in files)
    return tuple(file for file in kept if file.claims)


def _files_in(source: Source) -> Sequence[Source]:
    name, path = _locate(source)
    if not path.is_dir():
        return [source]
    # A hidden folder may be a virtual environment, with the bundled papers in it.
    files = [
        each
        for each in sorted(path.rglob(f"*{SUFFIX}"))
        if not any(part.startswith(".") for part in each.relative_to(path).parts)
    ]
    if not files:
        raise InputError("the folder holds no claim files", f"Their names end in {SUFFIX}.").within(name)
    return files


def _locate(source: Source) -> tuple[str, Path]:
    """The name that reports show, and the path."""
    if source in BUNDLED:
        return BUNDLED[str(source)].name, BUNDLED[str(source)]
    name = os.fspath(source)
    if not os.path.exists(name):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        nearby = [*BUNDLED, *map(str, Path().glob(f"*{SUFFIX}"))]
        remedy = suggestion(name, nearby, f"The bundled files are {', '.join(sorted(BUNDLED))}.")
        raise InputError("no such file, folder or bundled paper", remedy).within(name)
    return name, Path(name)


def _read(source: Source) -> tuple[str, dict[str, Any], Sequence[int]]:
    name, path = _locate(source)
    with within(name):
        text = read_text(path)
        if path.suffix.lower() != ".tex":
            return name, toml_table(text), ()
    from proofs_check.claims.tex import tex_table

    return name, *tex_table(name, text, path.parent)
