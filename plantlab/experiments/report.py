"""A result as one HTML file that opens offline and says how to reproduce it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

import jinja2
import pandas as pd
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from plantlab.data.collection import Collection
from plantlab.experiments import diagnostics, tables, wording
from plantlab.experiments.commands import leaves_command, sites_command
from plantlab.experiments.comparison import Comparison
from plantlab.experiments.sites.study import SiteStudy
from plantlab.experiments.standards import TABLE_2_CAPTION
from plantlab.experiments.sweeps import TRAINING_LEAVES
from plantlab.plots import compare as compare_plots
from plantlab.plots import sites as site_plots


@dataclass(frozen=True)
class Section:
    title: str
    text: Sequence[str] = ()
    table: pd.DataFrame | None = None
    figure: Figure | None = None


def comparison_report(
    comparison: Comparison, others: Sequence[Comparison] = (), curve: pd.DataFrame | None = None
) -> str:
    """The report of a run, with runs to set beside it, and a table from `sweep` or `learning_curve`."""
    collection, answer = comparison.collection, comparison.variants[-1]
    quoted = comparison.quoted
    text = [wording.ACCURACY, *([quoted.caption] if quoted else [])]
    sections = [Section(f"Accuracy: {comparison.settings}", text, tables.accuracy_table(comparison))]
    if others:
        sections.append(
            Section("Side by side", [wording.SIDE_BY_SIDE], tables.side_by_side_table(comparison, others))
        )
        sections += [
            Section(f"Accuracy: {other.settings}", table=tables.accuracy_table(other)) for other in others
        ]
    more: dict[str, object] = {}
    if curve is not None:
        name = str(curve.columns[0])
        values = ",".join(map(str, curve[name].unique()))
        more = {"learning_curve": True} if name == TRAINING_LEAVES else {"sweep": f"{name}={values}"}
        title = name.replace("_", " ")
        figure = compare_plots.accuracy_curves(curve, title, log_x=name == "regularisation")
        sections.append(Section(f"Accuracy by {title}", figure=figure))

    shortlist = compare_plots.accuracy_curves(diagnostics.shortlist(comparison), "Length of the shortlist")
    confusion = compare_plots.confusion_matrix(diagnostics.confusion(comparison, answer), comparison.species)
    calibration = compare_plots.calibration_plot(diagnostics.calibration(comparison, answer))
    sections += [
        Section("Shortlist", [wording.SHORTLIST], figure=shortlist),
        Section(f"Confusions: {answer}", [wording.CONFUSION], figure=confusion),
        Section(f"Calibration: {answer}", [wording.CALIBRATION], figure=calibration),
    ]
    if comparison.settings.is_paper:
        fusion = compare_plots.interior_against_border(diagnostics.interior_against_border(comparison))
        sections.append(Section("Interior against border", [wording.FUSION], figure=fusion))
    if comparison.problems:
        sections.append(Section("Left out", comparison.problems))
    introduction = [f"Protocol: {comparison.protocol}, seed {comparison.protocol.seed}.", *comparison.notes]
    return render(
        "Leaf identification", collection, introduction, leaves_command(comparison, others, more), sections
    )


def sites_report(study: SiteStudy, dials: Mapping[str, float] | None = None) -> str:
    """The report of a sites study. `dials` are the effects that practice specimens were drawn with."""
    sides = study.sides
    has_coordinates = sides.collection.table["latitude"].notna().any()
    sections = [
        Section("Results", [wording.SPLITS], study.summary(), site_plots.splits_plot(study)),
        *(
            Section(name, [each.sentence], tables.controls_table(each))
            for name, each in study.findings.items()
        ),
        Section("The controls", [wording.CONTROLS]),
        Section("All five variants", [wording.VARIANTS, TABLE_2_CAPTION], tables.variants_table(study)),
        Section("Specimens", sides.notes, figure=site_plots.specimen_map(sides) if has_coordinates else None),
        Section("Species", table=sides.species.astype("string").fillna("")),
    ]
    introduction = [f"Sides: {sides.divide}."]
    return render("Collection sites", sides.collection, introduction, sites_command(study, dials), sections)


def render(
    title: str, collection: Collection, introduction: list[str], command: str, sections: list[Section]
) -> str:
    credit = f" Credit: {collection.credit}." if collection.credit else ""
    template = files("plantlab.experiments").joinpath("report.html").read_text("utf-8")
    return jinja2.Template(template, autoescape=True).render(
        title=f"{title}: {collection.name}",
        introduction=[f"{collection.summary}.{credit}", *introduction],
        command=command,
        sections=sections,
        plotly=get_plotlyjs(),
    )
