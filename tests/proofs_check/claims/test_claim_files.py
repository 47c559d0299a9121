import pytest

from proofs_check.claims.reading import MAX_FILE_BYTES
from proofs_check.claims.sources import load, load_all
from symbolic.language.errors import InputError

HEAD = """title = "Moments"

[variables]
d = "integer >= 2"
i = "integer in [1, d]"
x = "gaussian(d)"

[definitions]
"m(n)" = "E(norm(x)^n)"
"""
CLAIM = '\n[[claim]]\nid = "second"\nstatement = "m(2) - d <= 0 * i"\n'
ERRATUM = """
[[claim]]
id = "fourth"
variables = { d = "integer >= 3" }
where = ["even(d)"]
statement = "m(4) == d^2"
expect = "refuted"
slip = "error"
corrected = "m(4) == d * (d + 2)"
"""


@pytest.fixture
def saved(tmp_path):
    def save(content, name="a.claims.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def ids(files):
    return [claim.id for file in files for claim in file.claims]


def test_a_correction_is_a_claim_under_the_same_variables_and_conditions(saved):
    second, fourth, corrected = load(saved(HEAD + CLAIM + ERRATUM)).claims
    assert (corrected.id, corrected.expect, fourth.expect) == ("fourth/corrected", "holds", "refuted")
    assert corrected.statement == "m(4) == d * (d + 2)"
    assert corrected.proposition.where == fourth.proposition.where != ()
    assert corrected.proposition.variables == fourth.proposition.variables
    assert (second.variables["d"], corrected.variables["d"]) == ("integer >= 2", "integer >= 3")


@pytest.mark.parametrize(
    "as_saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("<=", "≤").replace(">=", "≥").replace(" - ", " − ").replace("*", "·"),
        str.rstrip,
    ],
)
def test_a_file_as_people_save_it_means_the_same(saved, as_saved):
    clean = load(saved(HEAD + CLAIM)).claims[0]
    assert load(saved(as_saved(HEAD + CLAIM))).claims[0].proposition == clean.proposition


def stating(statement):
    return f"{HEAD}\n[[claim]]\nid = 'c'\nstatement = '{statement}'\n"


DOUBLING = "".join(f'"f{n}(u)" = "f{n - 1}(u) + f{n - 1}(u + 1)"\n' for n in range(1, 41))
BAD_FILES = {
    "misspelt key": (
        HEAD + CLAIM + 'were = ["i < d"]',
        "claim `second`: unknown key `were`\nDid you mean `where`",
    ),
    "misspelt table": (HEAD + CLAIM.replace("[[claim]]", "[[claims]]"), "Did you mean `claim`"),
    "single brackets": (HEAD + CLAIM.replace("[[claim]]", "[claim]"), r"under a line \[\[claim\]\]"),
    "duplicate id": (HEAD + CLAIM + CLAIM, "duplicate id `second`"),
    "id of a correction": (HEAD + ERRATUM + CLAIM.replace("second", "fourth/corrected"), "duplicate id"),
    "no id": (HEAD + CLAIM.replace('id = "second"', ""), "claim number 1: `id` is missing"),
    "no statement": (HEAD + '[[claim]]\nid = "c"', "`statement` is missing"),
    "number as id": (HEAD + CLAIM.replace('"second"', "2"), "`id` must be text"),
    "where as text": (HEAD + CLAIM + 'where = "i < d"', "`where` must be a list"),
    "number as definition": (HEAD + "c = 2" + CLAIM, "`c` in `definitions` must be text"),
    "unknown expectation": (HEAD + CLAIM + 'expect = "false"', '`expect` must be "refuted"'),
    "correction of a true claim": (HEAD + CLAIM + 'corrected = "d == d"', 'Add expect = "refuted"'),
    "bad correction": (HEAD + ERRATUM.replace("(d + 2)", "(d + 2"), "claim `fourth`: `corrected`"),
    "cycle": (HEAD + '"f(u)" = "h(u)"\n"h(u)" = "f(u)"' + CLAIM, "(?i)cycl"),
    "unused bad declaration": (HEAD.replace("[variables]", '[variables]\nn = "integr"') + CLAIM, "integr"),
    "empty interval": (HEAD.replace("integer >= 2", "integer in [3, 2]") + CLAIM, "empty"),
    "conditions that exclude all": (HEAD + CLAIM + 'where = ["i > d"]', "domain is empty.*`i > d`"),
    "curly quotes": (HEAD + CLAIM.replace('"second"', "“second”"), r"(?s)line 12 .*\^.*straight quotes"),
    "backslash": (HEAD + CLAIM + r'note = "\mu"', "single quotes"),
    "tab for theta": (HEAD + "[latex]\n" + r'd = "\theta"' + CLAIM, "single quotes"),
    "utf-16": ((HEAD + CLAIM).encode("utf-16"), "not UTF-8"),
    "no claims": (HEAD, "holds no claims"),
    "too large": (HEAD + CLAIM + "#" * MAX_FILE_BYTES, "limit of 4 MiB"),
    "nested lists": ("title = " + "[" * 10_000, "nested too deeply"),
    "tower": (stating("9^9^9 > 0"), "limit"),
    "brackets": (stating("(" * 10_000 + "1" + ")" * 10_000 + " == 1"), "limit"),
    "doubling": (
        stating("f40(d) > 0").replace("[definitions]", f'[definitions]\n"f0(u)" = "u"\n{DOUBLING}'),
        "limit",
    ),
    "python": (stating('__import__("os") == 1'), r"claim `c`(?s:.*)\^"),
}


@pytest.mark.parametrize(("content", "message"), BAD_FILES.values(), ids=BAD_FILES)
def test_bad_input_names_the_file_and_the_cause(saved, content, message):
    with pytest.raises(InputError, match=message) as raised:
        load_all([saved(content)])
    assert "a.claims.toml" in str(raised.value)


def test_a_folder_gives_each_visible_claim_file_once(saved, tmp_path):
    first = saved(HEAD + CLAIM)
    saved(HEAD + ERRATUM, "deeper/b.claims.toml")
    saved("not a claim file", ".venv/c.claims.toml")
    saved("not a claim file", "pyproject.toml")
    assert ids(load_all([tmp_path, first])) == ["second", "fourth", "fourth/corrected"]


def test_selection_by_id_and_by_pattern(saved):
    path = saved(HEAD + CLAIM + ERRATUM)
    assert ids(load_all([path], ["fourth", "second"])) == ["second", "fourth"]
    assert ids(load_all([path], ["fourth*"])) == ["fourth", "fourth/corrected"]
    with pytest.raises(InputError, match="no claim has the id `secnd`\nDid you mean `second`"):
        load_all([path], ["fourth", "secnd"])


def test_sources_that_are_not_there(tmp_path):
    with pytest.raises(InputError, match=r"takeuci: no such file.*\nDid you mean `takeuchi`"):
        load_all(["takeuci"])
    with pytest.raises(InputError, match="holds no claim files"):
        load_all([tmp_path])


def test_no_source_means_both_papers():
    assert [file.name for file in load_all([])] == ["takeuchi.claims.toml", "ghorbani.claims.toml"]
