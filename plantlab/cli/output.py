"""Options and output shared by the commands: results to standard output, the rest to standard error."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from plantlab.errors import PlantlabError
from plantlab.files import atomic_write
from plantlab.text import csv_text

if TYPE_CHECKING:
    import pandas as pd

    from plantlab.data.collection import Collection

Format = Annotated[Literal["table", "csv", "json"], typer.Option("--format", help="How to print results.")]
Method = Annotated[
    Literal["enhanced", "paper", "deep"],
    typer.Option(help="Our method, the published one, or ours fused with DINOv2 (needs the deep extra)."),
]
Report = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write an HTML report that opens offline.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler (needs the cluster extra).")
]


def emit(frame: pd.DataFrame, output_format: str) -> None:
    if output_format == "csv":
        sys.stdout.write(csv_text(frame))
    elif output_format == "json":
        print(frame.to_json(orient="records", force_ascii=False, indent=2, date_format="iso"))
    elif len(frame):
        print(frame.to_string(index=False, na_rep="", float_format="{:.3f}".format))


def note(message: object) -> None:
    print(message, file=sys.stderr)


def note_skipped(collection: Collection) -> None:
    for file, problem in collection.problems.head(10).itertuples(index=False):
        note(problem if file in problem else f"{file}: {problem}")
    if len(collection.problems) > 10:
        note(f"The Collections page lists all {len(collection.problems)} problems with {collection.name}.")


def write_report(path: Path, html: str) -> None:
    with atomic_write(path) as file:
        file.write(html.encode())
    note(f"Wrote {path}.")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(escape(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Send the batches that start inside this block to a Dask scheduler, if one is named."""
    if address is None:
        yield
        return
    import joblib

    try:
        from distributed import Client
    except ImportError as error:
        raise PlantlabError(
            '--scheduler needs Dask. In the plantlab folder, run "python start.py install cluster", '
            'or in an environment of your own: pip install ".[cluster]"'
        ) from error
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise PlantlabError(f"{address}: no Dask scheduler answers there. Check the address.") from error
    with client, joblib.parallel_config(backend="dask"):
        yield
