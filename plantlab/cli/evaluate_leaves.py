"""`plantlab evaluate leaves`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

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

if TYPE_CHECKING:
    from plantlab.data.collection import Collection
    from plantlab.experiments import Protocol


def _splitting(text: str, **more: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Protocol", **more)


def _paper(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Settings of --method paper")


def leaves(
    collection: Annotated[str, typer.Argument(help="A folder, an archive or the name of a collection.")],
    method: Method = "enhanced",
    protocol: Annotated[
        Literal["folds", "count", "halves", "given"] | None,
        _splitting("By default the paper's protocol on its own sets, and otherwise five folds."),
    ] = None,
    train: Annotated[int | None, _splitting("Training leaves a species.")] = None,
    test: Annotated[
        int | None, _splitting("Test leaves a species; by default all that do not train.")
    ] = None,
    folds: Annotated[int | None, _splitting("Cross-validate with this many folds.")] = None,
    folds_file: Annotated[Path | None, _splitting("A sheet with the columns file and fold.")] = None,
    repeats: Annotated[int | None, _splitting("By default 10, or 3 for folds.")] = None,
    seed: Annotated[int, _splitting("Seed of the splits.")] = 0,
    limit: Annotated[
        int | None, _splitting("Thin training sets to at most this many leaves a species.")
    ] = None,
    mix_plants: Annotated[bool, _splitting("Let one plant's leaves both train and test.")] = False,
    points: Annotated[int | None, _paper("P, neighbours on each circle: 4, 8, 12, 16 or 24.")] = None,
    scales: Annotated[int | None, _paper("c, scales in a descriptor.")] = None,
    descriptors: Annotated[int | None, _paper("n_conc, descriptors an image.")] = None,
    radius_step: Annotated[float | None, _paper("Ratio of each radius to the last.")] = None,
    smoothing: Annotated[float | None, _paper("Multiplies the Gaussian's width; 0 is none.")] = None,
    codes: Annotated[str | None, _paper("both, sign or magnitude.")] = None,
    histogram: Annotated[str | None, _paper("fourier, invariant or plain.")] = None,
    feature_map: Annotated[str | None, _paper("chi2, hellinger, intersection or none.")] = None,
    regularisation: Annotated[float | None, _paper("The SVM's lambda.")] = None,
    solver: Annotated[str | None, _paper("linear, kernel or neighbour.")] = None,
    interior_weight: Annotated[float | None, _paper("From 0 (border only) to 1 (interior only).")] = None,
    versus: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RUN", help="Another run on the same splits, such as enhanced or paper,points=16."
        ),
    ] = None,
    sweep: Annotated[
        str | None,
        typer.Option(metavar="NAME=VALUES", help="Try each value of a setting, as in scales=2,4,6."),
    ] = None,
    learning_curve: Annotated[
        bool, typer.Option("--learning-curve", help="Vary the size of the training set.")
    ] = False,
    report: Report = None,
    output_format: Format = "table",
    scheduler: Scheduler = None,
) -> None:
    """Score a method's variants on a leaf collection, as in Table 1 of the leaf paper."""
    given = {name: value for name, value in locals().items() if value is not None}
    import pandas as pd

    from plantlab import experiments, open_collection
    from plantlab.experiments.settings import NAMES, Settings, parse_setting

    if sweep and learning_curve:
        raise PlantlabError("--sweep and --learning-curve each print their own table. Give one of them.")
    settings = Settings(method, **{name: given[name] for name in NAMES if name in given})
    rivals = [Settings.parse(text) for text in versus or ()]
    with progress_bar("Reading the collection") as progress:
        opened = open_collection(collection, progress)
    plan = _protocol(opened, given)
    note(f"{opened.name}: {opened.summary}; {plan}.")

    curve, runs = None, []
    with cluster(scheduler), progress_bar("Training and testing") as progress:
        if sweep:
            name, _, texts = sweep.partition("=")
            name = name.replace("-", "_")
            values = [parse_setting(name, text) for text in texts.split(",")]
            curve = experiments.sweep(opened, name, values, settings, plan, progress)
        if learning_curve:
            curve = experiments.learning_curve(opened, settings, plan, progress)
        if curve is None or report:
            runs = [experiments.compare(opened, each, plan, progress) for each in (settings, *rivals)]

    if curve is None:
        tables = [run.table() for run in runs]
        for table, gap in zip(
            tables[1:], experiments.differences(runs[0], runs[1:]).to_dict("records"), strict=True
        ):
            table.loc[table.index[-1], list(gap)] = list(gap.values())
        emit(pd.concat(tables, ignore_index=True), output_format)
        for line in dict.fromkeys(line for run in runs for line in (*run.problems, *run.notes)):
            note(line)
        if quoted := runs[0].quoted:
            note(quoted.caption)
    else:
        emit(curve, output_format)
    note_skipped(opened)
    if report:
        write_report(report, experiments.comparison_report(runs[0], runs[1:], curve))


def _protocol(collection: Collection, given: dict[str, Any]) -> Protocol:
    """An option that belongs to one kind of protocol chooses that kind."""
    from plantlab.experiments import Protocol, default_protocol, read_folds

    implies = {"train": "count", "test": "count", "folds": "folds", "folds_file": "file"}
    kinds = {kind for option, kind in implies.items() if option in given}
    kinds |= {given["protocol"]} if "protocol" in given else set()
    if len(kinds) > 1:
        raise PlantlabError(
            f"These options ask for different protocols ({', '.join(sorted(kinds))}). Choose one."
        )
    if not kinds:
        plan = default_protocol(collection)
    elif kinds == {"file"}:
        plan = read_folds(given["folds_file"], collection)
    else:
        plan = Protocol(kinds.pop())  # type: ignore[arg-type]
    numbers = {
        name: given[name] for name in ("train", "test", "folds", "repeats", "seed", "limit") if name in given
    }
    return replace(plan, keep_plants=not given["mix_plants"], **numbers)
