"""`plantlab download`."""

from typing import Annotated

import typer

from plantlab.cli.output import note, progress_bar


def download(
    name: Annotated[
        str | None,
        typer.Argument(help="starter-leaves, oxford17, flavia or swedish. Leave it out to list them."),
    ] = None,
) -> None:
    """Fetch a published set of real photos into the data folder, and print where it is."""
    from plantlab.data import downloads
    from plantlab.data.sets import SETS, published_set

    for wanted in [published_set(name)] if name else SETS.values():
        (note if name else print)(
            f"{wanted.name}: {wanted.contents}\n"
            f"  Size:   {wanted.size}\n"
            f"  Source: {downloads.address_of(wanted)}\n"
            f"  Credit: {wanted.about.credit}. {wanted.terms}"
        )
    if not name:
        return
    if downloads.downloaded(name):
        note("A folder of that name is there already. To fetch the set again, move or delete the folder.")
    with progress_bar(f"Downloading {name}") as progress:
        folder = downloads.download(name, progress)
    print(folder)
