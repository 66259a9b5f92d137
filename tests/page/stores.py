"""Servers with other models installed than the bundled two."""

from tests.support.echo import EchoEngine, echo_app, listed_model


def well_stocked_app():
    engine = EchoEngine(pairs=("en-fr", "en-es", "fr-en"))
    legal = listed_model("en-fr")
    legal.name = "en-fr-legal"
    legal.manifest.supports_formality = False
    engine.store.models[legal.name] = legal
    return echo_app(engine)
