"""Puts the layers together from the settings, for the server and the commands alike."""

from webapp.inference.engine import Engine
from webapp.settings import Settings
from webapp.store.catalog import ModelStore
from webapp.translation.translator import Translator


def open_store(settings: Settings) -> ModelStore:
    return ModelStore(settings.model_store)


def open_translator(settings: Settings) -> Translator:
    engine = Engine(
        open_store(settings),
        runtime=settings.runtime,
        cache_folder=settings.cache_folder,
        threads=settings.threads,
        queue_limit=settings.queue_limit,
        cached_sentences=settings.cached_sentences,
    )
    return Translator(
        engine, glossary_folder=settings.glossary_folder, max_html_depth=settings.max_html_depth
    )
