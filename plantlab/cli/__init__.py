"""The `plantlab` command. Each command imports what it needs when it runs, so that help is instant."""

import sys

import typer

from plantlab.cli import download, evaluate_flowers, evaluate_leaves, evaluate_sites, lab, models
from plantlab.errors import PlantlabError

app = typer.Typer(
    help="Identify plants from images of leaves and flowers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
evaluate = typer.Typer(help="Measure accuracy on a collection.", no_args_is_help=True)
app.command()(lab.lab)
app.command()(models.train)
app.command()(models.identify)
app.command()(models.describe)
app.command()(download.download)
evaluate.command()(evaluate_leaves.leaves)
evaluate.command()(evaluate_flowers.flowers)
evaluate.command()(evaluate_sites.sites)
app.add_typer(evaluate, name="evaluate")


def main() -> None:
    try:
        app(prog_name="plantlab")
    except (PlantlabError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
