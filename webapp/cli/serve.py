"""`enface serve`."""

from typing import Any

import click

from webapp import create_app
from webapp.settings import Settings, flag_name, variable_name

# Anyone on the machine can read a process's arguments.
NOT_FLAGS = {"api_keys"}


def setting_flags() -> list[click.Parameter]:
    """They take plain text, so that `Settings` alone decides what is valid."""
    flags: list[click.Parameter] = []
    for name, field in Settings.model_fields.items():
        if name in NOT_FLAGS:
            continue
        default = field.get_default(call_default_factory=True)
        note = variable_name(name) + (f"; default: {default}" if default else "")
        kind: dict[str, Any] = (
            {"is_flag": True} if field.annotation is bool else {"metavar": "VALUE"}
        )
        help_text = f"{field.description}  [{note}]"
        flags.append(click.Option([flag_name(name)], default=None, help=help_text, **kind))
    return flags


@click.command(params=setting_flags())
def serve(**flags: object) -> None:
    """Serve the page and the API. To require a key, set ENFACE_API_KEYS."""
    from webapp.web.server import Server, check_address

    given = {name: value for name, value in flags.items() if value is not None}
    settings = Settings.from_environment(given)
    check_address(settings)
    Server(create_app(settings), settings).run()
