"""`plantlab train`, `identify` and `describe`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from plantlab.cli.output import Format, Method, Scheduler, cluster, emit, note, progress_bar
from plantlab.errors import PlantlabError

if TYPE_CHECKING:
    import pandas as pd

    from plantlab.classifier import ImageClassifier
    from plantlab.data.collection import Collection
    from plantlab.images import Photo

Kind = Annotated[Literal["leaves", "flowers"], typer.Argument(help="What the photos show.")]
Source = Annotated[str, typer.Argument(help="A folder, an archive or the name of a collection.")]


def train(
    kind: Kind,
    collection: Source,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    method: Method = "enhanced",
    scheduler: Scheduler = None,
) -> None:
    """Learn the species of a collection and save the model."""
    from plantlab import training

    _require_writable(output)
    classifier, opened = _classifier(kind, method), _opened(collection, kind)
    with cluster(scheduler), progress_bar("Describing") as progress:
        model = training.train(classifier, opened, progress=progress)
    for problem in model.problems_:
        note(problem)
    model.save(output)
    note(f"Saved {output}: {len(model.classes_)} species from {len(model.training_.files):,} images.")


def identify(
    model: Annotated[Path, typer.Argument(help="A file written by train or saved from the lab.")],
    images: Annotated[list[Path], typer.Argument(help="Images, or folders of them.")],
    top: Annotated[int, typer.Option(min=1, help="How many species to list for each.")] = 5,
    one_plant: Annotated[
        bool, typer.Option("--one-plant", help="Combine all photos into one answer.")
    ] = False,
    each_leaf: Annotated[
        bool, typer.Option("--each-leaf", help="Identify and measure every leaf on each sheet.")
    ] = False,
    dpi: Annotated[
        float | None,
        typer.Option(help="The scans' resolution, to measure in millimetres. Implies --each-leaf."),
    ] = None,
    output_format: Format = "table",
    scheduler: Scheduler = None,
) -> None:
    """Name the species in photos. A bad photo is reported, the rest go on, and the exit status is 1."""
    import pandas as pd

    from plantlab.identification import answer_row, identify_all
    from plantlab.images import SUFFIXES
    from plantlab.loading import load_model

    each_leaf = each_leaf or dpi is not None
    if one_plant and each_leaf:
        raise PlantlabError("--one-plant gives one answer and --each-leaf gives many. Choose one.")
    if model.suffix.lower() in SUFFIXES:
        raise PlantlabError(f"{model} is a photo. Name the model first: plantlab identify MODEL PHOTO.")
    fitted, photos = load_model(model), [photo for path in images for photo in _photos_in(path)]
    fitted.new_learner()  # fails once, not for every photo, if the deep extra is missing
    with cluster(scheduler), progress_bar("Identifying") as progress:
        table = identify_all(fitted, photos, top, each_leaf=each_leaf, dpi=dpi, progress=progress)
    problems = table.pop("problem")
    table = table[problems.isna()]
    if one_plant and len(table):
        answer = fitted.identify_plant([photos[row] for row in table.index], top=top)
        table = pd.DataFrame([{"file": f"{len(table)} photos", **answer_row(answer)}])
    emit(_condensed(table) if output_format == "table" else table, output_format)
    for problem in problems.dropna():
        note(problem)
    if problems.notna().any():
        raise typer.Exit(1)


def describe(
    kind: Kind,
    collection: Source,
    output: Annotated[Path, typer.Option("--output", "-o", help="The CSV file to write.")],
    method: Method = "enhanced",
    scheduler: Scheduler = None,
) -> None:
    """Write a collection's features as CSV, one row an image."""
    from plantlab.feature_table import write_features

    _require_writable(output)
    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise PlantlabError(f"{output}: features are written as CSV. End the name in .csv.")
    classifier, opened = _classifier(kind, method), _opened(collection, kind)
    classifier.new_learner()
    with cluster(scheduler), progress_bar("Describing") as progress:
        problems = write_features(classifier, opened, output, progress)
    for problem in problems:
        note(problem)
    note(f"Saved {output}: {len(opened) - len(problems):,} images.")


def _condensed(table: pd.DataFrame) -> pd.DataFrame:
    """Runners-up go on lines of their own, so that a terminal need not wrap."""
    import pandas as pd

    ranks = [column.removeprefix("species") for column in table if column.startswith("species_")]
    firsts = table.drop(columns=[f"{name}{rank}" for rank in ranks for name in ("species", "probability")])
    firsts = firsts.drop(columns=["left", "top", "right", "bottom"], errors="ignore").astype(object)
    others = [
        pd.DataFrame({"species": table[f"species{rank}"], "probability": table[f"probability{rank}"]})
        for rank in ranks
    ]
    return pd.concat([firsts, *others]).sort_index(kind="stable").fillna("")


def _classifier(kind: str, method: str) -> ImageClassifier:
    from plantlab.loading import CLASSIFIERS

    return CLASSIFIERS[kind](method=method)


def _opened(source: str, kind: str) -> Collection:
    from plantlab.data import open_collection

    with progress_bar("Opening") as progress:
        collection = open_collection(source, progress)
    if collection.kind not in (kind, None):
        note(f"{collection.name} looks like a collection of {collection.kind}, not of {kind}.")
    if collection.generated:
        note(f"{collection.name} is generated for practice: it says nothing about real plants.")
    for file, problem in collection.problems.itertuples(index=False):
        note(f"{file}: {problem}")
    return collection


def _require_writable(output: Path) -> None:
    """Refuse before the long work, and never write over a photo."""
    from plantlab.images import SUFFIXES

    if output.is_dir() or output.suffix.lower() in SUFFIXES or output.stem.lower() == "specimens":
        raise PlantlabError(
            f"{output} names a folder, a photo or a specimen sheet. Give -o another file name."
        )


def _photos_in(path: Path) -> list[Photo]:
    from plantlab.data.listing import list_files
    from plantlab.images import Photo

    if not path.is_dir():
        return [Photo.of(path)]
    skipped: list[tuple[str, str]] = []
    listing = list_files(path, skipped)
    for file, problem in skipped:
        note(f"{path / file}: {problem}")
    if not listing.images + listing.others:
        raise PlantlabError(f"{path} holds no images. Name a folder of photos.")
    return [Photo.of(path / file) for file in sorted(listing.images + listing.others)]
