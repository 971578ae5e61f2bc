"""`plantlab evaluate flowers`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from plantlab.cli.output import (
    Format,
    Method,
    Report,
    Scheduler,
    cluster,
    emit,
    note,
    note_skipped,
    progress_bar,
    write_report,
)
from plantlab.errors import PlantlabError

Table = Annotated[
    Literal["recognition", "species", "weights", "outlines"] | None,
    typer.Option(help="Print only this table. CSV and JSON hold one, by default recognition."),
]


def flowers(
    collection: Annotated[str, typer.Argument(help="A folder, an archive or a collection's name.")],
    method: Method = "enhanced",
    folds: Annotated[int | None, typer.Option(help="Folds for the method; 10 by default.")] = None,
    train: Annotated[int | None, typer.Option(help="Instead of folds, train on this many a species.")] = None,
    repeats: Annotated[int | None, typer.Option(help="By default 1 for folds and 10 for --train.")] = None,
    seed: Annotated[int, typer.Option(help="Seed of the splits.")] = 0,
    boxes: Annotated[bool, typer.Option(help="Use the collection's boxes, or propose every one.")] = True,
    masks: Annotated[
        Path | None, typer.Option(help="True masks; by default COLLECTION-masks or -trimaps.")
    ] = None,
    table: Table = None,
    report: Report = None,
    output_format: Format = "table",
    scheduler: Scheduler = None,
) -> None:
    """Top 1 to 5 for the flower paper's six approaches, its two baselines and the chosen method."""
    from plantlab import open_collection
    from plantlab.experiments import flower_report
    from plantlab.experiments.commands import flowers_command
    from plantlab.experiments.flowers import TEN_FOLDS, evaluate_flowers
    from plantlab.experiments.protocols import Protocol

    if train is None:
        folds = TEN_FOLDS.folds if folds is None else folds
        protocol = Protocol("folds", folds=folds, repeats=1 if repeats is None else repeats, seed=seed)
    elif folds is None:
        protocol = Protocol("count", train=train, repeats=10 if repeats is None else repeats, seed=seed)
    else:
        raise PlantlabError("Give either --folds or --train, not both.")
    with progress_bar("Reading the collection") as progress:
        opened = open_collection(collection, progress)
    note_skipped(opened)
    with cluster(scheduler), progress_bar("Evaluating") as progress:
        result = evaluate_flowers(opened, method, protocol, use_boxes=boxes, masks=masks, progress=progress)

    note(f"{opened.name}: {opened.summary}.")
    for problem in result.problems:
        note(f"Left out: {problem}")
    if table or output_format != "table":
        emit(getattr(result, table or "recognition"), output_format)
    else:
        by_species = result.species.pivot(index="species", columns="method", values="top_1")
        shown = {
            "Recognition": result.recognition,
            "Top 1 by species": by_species.rename_axis(columns=None).reset_index(),
            "Weights": result.weights,
            "Outlines": result.outlines,
        }
        for title, frame in shown.items():
            if len(frame):
                print(f"\n{title}")
                emit(frame, output_format)
    if table == "outlines" and result.outlines.empty:
        note(flower_report.NO_MASKS)
    if report:
        reproduce = flowers_command(opened, method, protocol, boxes, masks)
        write_report(report, flower_report.report(result, opened, reproduce))
