"""What languages are called."""

from babel import Locale


def language_name(code: str) -> str:
    """In English. A code that has no name stands for itself."""
    return str(Locale("en").languages.get(code, code))


def language_of(tag: str) -> str:
    """`fr` for `fr-CA` or `FR_ca`."""
    return tag.strip().lower().replace("_", "-").split("-")[0]
