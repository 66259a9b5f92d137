"""Errors whose message is meant for the user, as it stands."""


class EnfaceError(Exception):
    """Something the user can put right. The message names the cause."""
