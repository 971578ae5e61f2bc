"""`plantlab evaluate sites`."""

from typing import Annotated

import typer

from plantlab.cli.output import (
    Format,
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


def sites(
    collection: Annotated[str, typer.Argument(help="A leaf collection with coordinates or sites.")],
    latitude: Annotated[float | None, typer.Option(help="The divide; by default in the widest gap.")] = None,
    gap: Annotated[
        float, typer.Option(help="Width in degrees of a band to leave out around the divide.")
    ] = 0.0,
    keep_outliers: Annotated[
        bool, typer.Option("--keep-outliers", help="Keep plants far from all others.")
    ] = False,
    north: Annotated[
        list[str] | None, typer.Option(metavar="SITE", help="A site of one side; repeatable.")
    ] = None,
    south: Annotated[list[str] | None, typer.Option(metavar="SITE", help="A site of the other side.")] = None,
    species: Annotated[list[str] | None, typer.Option(help="Study only this species; repeatable.")] = None,
    method: Annotated[str, typer.Option(help="The five variants belong to the method paper.")] = "paper",
    settings: Annotated[
        str, typer.Option(help="Changes to the method, as in points=16,solver=kernel.")
    ] = "paper",
    seed: Annotated[int, typer.Option(help="Seed of the folds and shuffles.")] = 0,
    site_effect: Annotated[
        float | None, typer.Option(help="For practice-leaves: a true effect, 0 to 1.")
    ] = None,
    scanner_effect: Annotated[
        float | None, typer.Option(help="For practice-leaves: a false one, 0 to 1.")
    ] = None,
    report: Report = None,
    output_format: Format = "table",
    scheduler: Scheduler = None,
) -> None:
    """Classify north against south within each species, as in Table 2 of the leaf paper."""
    from dataclasses import replace

    from plantlab import experiments, open_collection
    from plantlab.experiments.sites.dials import dialled_collection

    if (north or south) and (latitude is not None or gap):
        raise PlantlabError("Divide either by --latitude and --gap, or by --north and --south, not by both.")
    divide = experiments.Divide(latitude, gap, keep_outliers, tuple(north or ()), tuple(south or ()))
    chosen = experiments.Settings.parse(settings)
    chosen = chosen if method == "paper" else replace(chosen, method=method)
    dials = None
    with progress_bar("Reading the collection") as progress:
        if site_effect is None and scanner_effect is None:
            opened = open_collection(collection, progress)
        elif collection == "practice-leaves":
            dials = {"site_effect": site_effect or 0.0, "scanner_effect": scanner_effect or 0.0}
            opened = dialled_collection(**dials, progress=progress)
        else:
            raise PlantlabError(
                "--site-effect and --scanner-effect only apply to practice-leaves. Leave them out."
            )
    note_skipped(opened)
    with cluster(scheduler), progress_bar("Cross-validating and shuffling") as progress:
        study = experiments.study_sites(
            opened, divide, chosen, species=species or (), seed=seed, progress=progress
        )

    note(f"{opened.name}: {opened.summary}; {study.sides.divide}.")
    for line in study.sides.notes:
        note(line)
    for why_not, names in study.sides.species.groupby("why_not")["species"]:
        if why_not:
            listed = ", ".join(names) if len(names) <= 4 else f"{len(names)} species"
            note(f"Not studied, with {why_not}: {listed}.")
    emit(study.table(), output_format)
    for name, finding in study.findings.items():
        note(f"{name}. {finding.sentence}")
    if report:
        write_report(report, experiments.sites_report(study, dials))
