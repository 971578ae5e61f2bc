"""The one error that bad input raises."""


class PlantlabError(Exception):
    """Something the user can put right. The message names the file, the cause and the remedy."""


def require_choice(setting: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise PlantlabError(f"{setting} is {value!r}. Use one of: {', '.join(map(str, choices))}.")
