"""The command line. Commands import their machinery when they run, so that `--help` is quick."""

import sys

import typer

from symbolic.language.errors import InputError

BAD_INPUT = 2

app = typer.Typer(
    help="Prove, evaluate and sample the formulas of neural-network theory.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.callback()
def options() -> None:
    pass


def main() -> None:
    try:
        app(prog_name="proofs-check")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
