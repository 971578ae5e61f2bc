"""The one error that bad input raises."""


class PlantlabError(Exception):
    """Something the user can put right. The message names the file, the cause and the remedy."""
