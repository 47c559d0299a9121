"""Collects `*.claims.toml`, one test per claim. Until it meets such a file it imports only pytest."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from proofs_check.defaults import ALL_LANES, SEED, SUFFIX, TIMEOUT

if TYPE_CHECKING:
    from proofs_check.claims.model import Claim
    from proofs_check.running.settings import Settings


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("claims", "claim files of proofs-check")
    group.addoption(
        "--claims-lanes", default=ALL_LANES, metavar="LANES", help="the lanes to run, with commas"
    )
    group.addoption("--claims-require", choices=["proved"], help="fail a claim that is only supported")
    group.addoption(
        "--claims-seed", type=int, default=SEED, metavar="N", help="the seed of the numeric lanes"
    )
    group.addoption("--claims-timeout", type=float, default=TIMEOUT, metavar="S", help="seconds for one lane")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ClaimCollector | None:
    return ClaimCollector.from_parent(parent, path=file_path) if file_path.name.endswith(SUFFIX) else None


class ClaimCollector(pytest.File):
    def collect(self) -> Iterator[ClaimItem]:
        from proofs_check.claims.sources import load_all
        from proofs_check.running.settings import settings
        from symbolic.language.errors import InputError

        option = self.config.option
        try:
            chosen = settings(
                option.claims_lanes, option.claims_seed, option.claims_timeout, require=option.claims_require
            )
            (file,) = load_all([self.path])
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for claim in file.claims:
            yield ClaimItem.from_parent(self, name=claim.id, claim=claim, settings=chosen)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, settings: Settings, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim, self.settings = claim, settings

    def runtest(self) -> None:
        from proofs_check.running.batch import examine_one

        result = examine_one(self.claim, self.settings)
        self.user_properties.append(("verdict", result.verdict))
        if not result.expected:
            pytest.fail(
                f"{result}\n  seed {result.seed} (--claims-seed={result.seed} repeats this run)",
                pytrace=False,
            )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.name}"
