"""Claims in the comments of a paper."""

import pytest
from typer.testing import CliRunner

from proofs_check.claims.sources import load
from proofs_check.cli import app
from symbolic.language.errors import InputError


@pytest.fixture
def read(tmp_path):
    def claims(*lines, newline="\n"):
        (tmp_path / "paper.tex").write_text("\n".join(lines), encoding="utf-8", newline=newline)
        return load(tmp_path / "paper.tex").claims

    return claims


def test_a_verdict_names_the_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [
        "% variable: d: integer >= 2",
        *["Text."] * 210,
        "$d^2 > 2d$ % claim: d^2 > 2d",
        "% claim: d > 1",
    ]
    (tmp_path / "paper.tex").write_text("\n".join(lines))
    outcome = CliRunner().invoke(app, ["verify", "paper.tex", "--lanes", "precise", "--jobs", "1"])
    assert outcome.exit_code == 1
    assert "paper.tex:212: line-212: refuted" in outcome.stdout
    assert "paper.tex:213" in outcome.stdout


def test_the_lines_after_a_claim_give_its_keys(read):
    wrong, right = read(
        "\ufeff% variables: i, j: integer in [1, 9]; t: real",
        "% claim: i * t == j",
        "% id: first",
        "% where: i != j, max(i, j) > 2",
        "% expect: refuted",
        "% corrected: i * t == t * i.",
        "% note: 50% of it",
        newline="\r\n",
    )
    assert (wrong.id, wrong.line, wrong.where) == ("first", 2, ("i != j", "max(i, j) > 2"))
    assert (wrong.expect, wrong.note) == ("refuted", "50% of it")
    assert (right.id, right.statement) == ("first/corrected", "i * t == t * i")


@pytest.mark.parametrize(
    "lines",
    [
        ["% claim: 1 + 2 == 3"],
        ["%claim:1 + 2 == 3,"],
        ["%% Claim: 1 + 2 == 3"],
        ['% claim[sum]: "1 + 2 == 3"'],
        [r"5\% \\% claim: 1 + 2 == 3"],
        ["% claim: 1 +", "% 2 == 3"],
        ["% claim: 1 + 2", "% == 3", "% An ordinary comment."],
        ["% claim:", "%   1 + 2 == 3", "%---------"],
    ],
)
def test_ways_of_writing_a_claim(read, lines):
    assert [claim.statement for claim in read(*lines)] == ["1 + 2 == 3"]


@pytest.mark.parametrize(
    "lines",
    [
        [r"\% claim: 1 == 2"],
        [r"\verb|% claim: 1 == 2|"],
        [r"\begin{verbatim}", "% claim: 1 == 2", r"\end{verbatim}"],
        ["% Claim: this needs a better proof."],
        ["% note: ask about this", "% Definition: see the book"],
    ],
)
def test_what_is_no_claim_is_left_alone(read, lines):
    assert [claim.statement for claim in read(*lines, "% claim: 1 == 1")] == ["1 == 1"]


def test_a_later_declaration_holds_from_its_line_on(read):
    claims = read(
        "% claim: d > 0", "% variable: d: integer >= 2", "% variable: d: real > 3", "% claim: d > 0"
    )
    assert [claim.variables["d"] for claim in claims] == ["integer >= 2", "real > 3"]


def test_declarations_come_from_a_file_beside_the_paper_or_a_bundled_one(read, tmp_path):
    (tmp_path / "a.claims.toml").write_text('[definitions]\n"half(s)" = "s / 2"\n[latex]\nd = "n"')
    (claim,) = read("% using: takeuchi", "% using: a.claims.toml", "% claim: E(k(x, x)) == half(d)")
    assert [variable.name for variable in claim.proposition.variables] == ["d"]
    assert claim.symbols["d"] == "n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("% claim: m == 1", r"paper.tex:2: .*unknown name 'm'"),
        ("% claim: 1 +", r"paper.tex:2: .*ends too early"),
        ("% where: 1 > 0", r"paper.tex:2: `where` follows no claim"),
        ("% variable: d", r"paper.tex:2: this is no variable"),
        ("% variable: d: interger", r"paper.tex:2: variable d: unknown kind"),
        ("% definition: F(a) = a +", r"paper.tex:2: definition F\(a\)"),
        (r"% latex: d = \input{a}", r"paper.tex:2: latex d: .*not allowed"),
        ("% using: missing.claims.toml", r"paper.tex:2: .*no such file"),
    ],
)
def test_an_error_names_its_line(read, line, message):
    with pytest.raises(InputError, match=message):
        read("Text.", line)
