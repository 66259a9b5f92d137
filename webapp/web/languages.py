"""The languages on offer, and which of them a request's texts are in."""

from collections.abc import Sequence

from webapp.store.catalog import ModelStore
from webapp.translation.detection import detect_language
from webapp.translation.languages import language_name
from webapp.web.errors import RequestError
from webapp.web.schemas import Detection, ErrorReply, LanguageEntry, TranslateRequest

USUAL_SOURCE = "en"


class WrongLanguageError(RequestError):
    def __init__(self, language: str, why: str) -> None:
        message = f"the text seems to be in {language_name(language)}, {why}"
        super().__init__(message, 400, "wrong_language")
        self.language = language

    @property
    def reply(self) -> ErrorReply:
        return {**super().reply, "language": self.language}


def languages(store: ModelStore) -> list[LanguageEntry]:
    """Sources first, then the languages that are only targets."""
    pairs = [(model.manifest.source, model.manifest.target) for model in store.defaults.values()]
    codes = dict.fromkeys([source for source, _ in pairs] + sorted(target for _, target in pairs))
    return [
        {
            "code": code,
            "name": language_name(code),
            "targets": [target for source, target in pairs if source == code],
        }
        for code in codes
    ]


def detect(texts: Sequence[str], assumed: str = USUAL_SOURCE, *, html: bool = False) -> Detection:
    found = detect_language("\n".join(texts), html=html)
    if found is None:
        return {"confidence": 0.0, "language": assumed}
    return {"confidence": float(found.percent), "language": found.language}


def source_languages(fields: TranslateRequest, store: ModelStore) -> list[Detection]:
    """One for each text, or else the reason why they cannot be translated."""
    known = [language["code"] for language in languages(store)]
    for name, code in (("source", fields.source), ("target", fields.target)):
        if code not in known and (name, code) != ("source", "auto"):
            raise RequestError(
                f"{name} is wrong: {code!r} is not a language here (installed: {', '.join(known)})"
            )
    if fields.source == "auto":
        return detected_sources(fields, store)
    if fields.source != fields.target:
        store.select(fields.source, fields.target, fields.model)
        if fields.check_language:
            found = detect(fields.texts, fields.source, html=fields.format == "html")["language"]
            if found != fields.source:
                raise WrongLanguageError(found, f"not {language_name(fields.source)}")
    return [{"confidence": 100.0, "language": fields.source} for _ in fields.texts]


def detected_sources(fields: TranslateRequest, store: ModelStore) -> list[Detection]:
    """A text too short to tell is taken to be in the language of the whole request."""
    html = fields.format == "html"
    models = [store.named(fields.model)] if fields.model else list(store.models.values())
    usual = models[0].manifest.source if fields.model else USUAL_SOURCE
    usable = {usual, fields.target} | {
        model.manifest.source for model in models if model.manifest.target == fields.target
    }
    whole = detect(fields.texts, usual, html=html)["language"]
    detections = [detect([text], whole, html=html) for text in fields.texts]
    for index, language in enumerate(found["language"] for found in detections):
        if language in usable:
            continue
        if fields.check_language:
            target = language_name(fields.target)
            raise WrongLanguageError(language, f"which cannot be translated into {target} here")
        detections[index] = {"confidence": 0.0, "language": usual}
    return detections
