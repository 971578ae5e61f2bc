"""What the readers of folders, sheets and XML hand on: one record an image, and the problems they met."""

from typing import Any, TypeAlias

Record: TypeAlias = dict[str, Any]  # column name to value; what is unknown is left out
Records: TypeAlias = dict[str, Record]  # by the file's path inside the collection
Problems: TypeAlias = list[tuple[str, str]]  # (file, what is wrong with it)

BOX = ("left", "top", "right", "bottom")
COLUMNS = (
    "file",
    "species",
    "latitude",
    "longitude",
    "site",
    "plant",
    "photographer",
    "date",
    "split",
    *BOX,
    "digest",
)
