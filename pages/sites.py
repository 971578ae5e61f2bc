"""Whether a leaf tells where it grew."""

import streamlit as st

from plantlab.ui.page import loading, plain_errors, start_page

start_page(
    "Collection sites",
    "Can a leaf tell whether it grew in the north or the south? A classifier can also score well by "
    "recognising the tree or the scanner, so this page tests on plants that it never saw, and checks what "
    "else differs.",
)
with loading():
    from plantlab.experiments import SiteStudy, sites_report, tables, wording
    from plantlab.experiments.commands import sites_command
    from plantlab.experiments.sites.selection import Sides
    from plantlab.experiments.standards import TABLE_2_CAPTION
    from plantlab.plots.sites import specimen_map, splits_plot
    from plantlab.text import markdown_text
    from plantlab.ui.pickers import choose_collection
    from plantlab.ui.results import report_download, show_figure, show_table
    from plantlab.ui.sites.controls import choose_seed, choose_sides, require_sides, with_dials
    from plantlab.ui.sites.findings import show_finding, show_prediction, studied
    from plantlab.ui.widgets import IN_URL, choose_view, csv_download


def show_specimens(sides: Sides) -> None:
    if sides.collection.table["latitude"].notna().any():
        show_figure(specimen_map(sides), "map")
    st.markdown("\n".join(f"- {markdown_text(note)}" for note in (f"Sides: {sides.divide}.", *sides.notes)))
    with st.expander(
        f"{len(sides.usable_species)} of {len(sides.species)} species have two plants on each side"
    ):
        species = sides.species.sort_values("why_not", key=lambda why_not: why_not != "", kind="stable")
        st.dataframe(
            species.rename(columns=lambda name: name.replace("_", " ").capitalize()), hide_index=True
        )
    if len(sides.left_out):
        with st.expander(f"Leaves on neither side: {len(sides.left_out)}"):
            st.dataframe(sides.left_out.rename(columns=str.capitalize), hide_index=True)


@st.fragment
@plain_errors()
def show_species(study: SiteStudy) -> None:
    species = st.selectbox("Species", study.findings, key="species", **IN_URL)
    view = choose_view(["Verdict", "All five variants", "Try a leaf"], "species_view", in_url=True)
    if view == "Verdict":
        show_finding(study.findings[species])
    elif view == "All five variants":
        show_table(tables.variants_table(study))
        st.caption(f"{wording.VARIANTS} {TABLE_2_CAPTION}")
    else:
        show_prediction(study, species)


controls, specimens = st.columns([1, 2], gap="large")
with controls:
    collection, dials = with_dials(choose_collection("leaves"))
with specimens:
    require_sides(collection)
with controls:
    sides = choose_sides(collection)
    seed = choose_seed()
with specimens:
    show_specimens(sides)
    st.subheader("Results", anchor=False)
    study = studied(sides, seed)
    show_table(study.summary())
    st.caption(wording.SPLITS)
show_figure(splits_plot(study), "splits")

st.subheader("One species", anchor=False)
show_species(study)

st.subheader("Take it with you", anchor=False)
with st.container(horizontal=True):
    csv_download(study.table(), f"{collection.name}-sites", "Results as CSV")
    report_download(lambda: sites_report(study, dials), f"{collection.name}-sites")
st.code(sites_command(study, dials), language=None, wrap_lines=True)
