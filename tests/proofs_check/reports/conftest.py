import os
import re
import shutil
import subprocess

import pytest

from proofs_check.claims.building import claim_file
from proofs_check.results import Report, Result
from symbolic.language.judgement import Judgement


@pytest.fixture(scope="session")
def run_program():
    """Runs a program of the system. Without it a test is skipped, except in CI, which installs it."""

    def run(name, *arguments, folder):
        if shutil.which(name) is None and not os.environ.get("CI"):
            pytest.skip(f"{name} is not installed")
        return subprocess.run(
            [name, *arguments], cwd=folder, capture_output=True, text=True, errors="replace", timeout=300
        )

    return run


@pytest.fixture
def pdflatex(run_program, tmp_path):
    """Compiles a document, and gives what pdflatex complained of and the text of the pages."""

    def compile_document(source):
        (tmp_path / "main.tex").write_text(source, encoding="utf-8")
        log = run_program("pdflatex", "-interaction=nonstopmode", "main.tex", folder=tmp_path).stdout
        complaints = re.findall(
            r"^(?:!|Overfull|Missing character|Package proofs-check).*", log, re.MULTILINE
        )
        printed = run_program("pdftotext", "-raw", "main.pdf", "-", folder=tmp_path).stdout
        return complaints, " ".join(printed.split())

    return compile_document


@pytest.fixture(scope="session")
def unjudged():
    """A report on claim files that no lane has seen, for tests of the typesetting alone."""

    def report(*tables, verdict="supported"):
        files = [claim_file(f"file{n}.claims.toml", table) for n, table in enumerate(tables)]
        results = (
            Result(claim, verdict, True, {"exact": Judgement("holds")})
            for file in files
            for claim in file.claims
        )
        return Report(tuple(files), tuple(results))

    return report
