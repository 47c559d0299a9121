"""What a claim is about, in a sentence: for which values it is made, and over which laws it averages."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from proofs_check.claims.model import Claim
from symbolic.language.builder import Declaration
from symbolic.language.latex.boxes import Box, Style, join, listed, text
from symbolic.language.latex.filling import Filler
from symbolic.language.latex.notation import Notation
from symbolic.language.latex.templates import read_template
from symbolic.language.latex.typesetter import RELATIONS, typeset
from symbolic.language.parser import parse_declaration
from symbolic.language.tree import Average, Name, Node, walk

# Words and formulas in turn. The words are plain text, still to be escaped.
Prose: TypeAlias = tuple[str | Box, ...]

_NON_ZERO = r"\in \mathbb{R}^{#1}{\setminus}\{0\}"
_RANGES = {
    ("vector", 1): _NON_ZERO,
    ("gaussian", 1): _NON_ZERO,
    ("gaussian", 2): _NON_ZERO,
    ("sphere", 1): r"\in \mathbb{S}^{#1-1}",
    ("sphere", 2): r"\in \mathbb{S}^{#1-1}(#2)",
    ("uniform", 2): r"\in [#1, #2]",
    ("integer", 0): r"\in \mathbb{Z}",
}
_LAWS = {
    ("normal", 0): r"\mathcal{N}(0, 1)",
    ("normal", 2): r"\mathcal{N}(#1, #2)",
    ("gaussian", 1): r"\mathcal{N}(0, I_{#1})",
    ("gaussian", 2): r"\mathcal{N}(0, #2 I_{#1})",
    ("sphere", 1): r"\operatorname{Unif}(\mathbb{S}^{#1-1})",
    ("sphere", 2): r"\operatorname{Unif}(\mathbb{S}^{#1-1}(#2))",
    ("uniform", 2): r"\operatorname{Unif}[#1, #2]",
    ("normal_pair", 1): r"\mathcal{N}(0, 1)",
}


def quantifiers(claim: Claim, notation: Notation) -> Prose:
    """Empty for a statement without variables."""
    free = _declared(claim, (variable.name for variable in claim.proposition.variables))
    random = _declared(claim, _averaged_names(claim))
    conditions = [(typeset(claim.scope.parse_condition(each), notation, Style.TEXT),) for each in claim.where]
    clauses: list[Prose] = []
    if free:
        clauses.append(("for all ", *_enumerated([_range(*each, notation) for each in free])))
    if conditions:
        clauses.append(("such that " if free else "given that ", *_enumerated(conditions)))
    if random:
        laws = _enumerated([_law(*each, notation) for each in random])
        count = sum(1 if each.kind == "normal_pair" else len(names) for names, each in random)
        paired = any(each.kind == "normal_pair" for _, each in random)
        ending = (", otherwise independent" if paired else " independent") if count > 1 else ""
        clauses.append(("with ", *laws, ending))
    if not clauses:
        return ()
    first, *rest = [part for clause in clauses for part in (", ", *clause)][1:]
    return (str(first).capitalize(), *rest, ":")


def _averaged_names(claim: Claim) -> Iterator[str]:
    for link in claim.proposition.links:
        for part in walk(link):
            if isinstance(part, Average):
                for variable in part.variables:
                    declared = claim.scope.declaration(variable.name) is not None
                    yield variable.name if declared else variable.name.rpartition("_")[0]


def _declared(claim: Claim, names: Iterable[str]) -> list[tuple[list[str], Declaration]]:
    """Neighbours with one declaration share it. The index of a vector equation has none, and is left out."""
    groups = groupby(dict.fromkeys(names), claim.scope.declaration)
    return [(list(group), parse_declaration(each, claim.scope.functions)) for each, group in groups if each]


def _enumerated(items: Sequence[Prose]) -> Prose:
    separators = ["", *[", "] * (len(items) - 2), " and "]
    return tuple(
        part for separator, item in zip(separators, items, strict=False) for part in (separator, *item)
    )


def _names(names: Sequence[str], notation: Notation) -> Box:
    return listed(typeset(Name(name), notation, Style.TEXT) for name in names)


def _filled(latex: str, arguments: Sequence[Node], notation: Notation) -> Box:
    filler = Filler(lambda position, style: typeset(arguments[position], notation, style))
    return filler.fill(read_template(latex, ["#"] * len(arguments)), Style.TEXT)


def _range(names: Sequence[str], declaration: Declaration, notation: Notation) -> Prose:
    kind, arguments, marks = declaration.kind, declaration.arguments, declaration.marks
    subject = _names(names, notation)
    if kind == "function":
        return ("smooth ", subject, " of polynomial growth")
    if not marks:
        return (
            join(
                subject,
                " ",
                _filled(_RANGES.get((kind, len(arguments)), r"\in \mathbb{R}"), arguments, notation),
            ),
        )
    bounds = [typeset(each, notation, Style.TEXT) for each in arguments]
    word = "integers " if kind == "integer" else "real "
    if marks in RELATIONS:
        return (word, join(subject, f" {RELATIONS[marks]} ", bounds[0]))
    return (word, join(subject, r" \in ", text(marks[0]), listed(bounds), text(marks[1])))


def _law(names: Sequence[str], declaration: Declaration, notation: Notation) -> Prose:
    arguments = declaration.arguments
    law = _filled(_LAWS[declaration.kind, len(arguments)], arguments, notation)
    drawn = join(_names(names, notation), r" \sim ", law)
    if declaration.kind == "normal_pair" and len(names) > 1:
        return (drawn, " jointly normal with correlation ", typeset(arguments[0], notation, Style.TEXT))
    return (drawn,)
