"""The JSON API, which LibreTranslate's clients also speak."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from typing import TypeVar

from flask import Blueprint, Response, jsonify

from webapp.translation.results import Sentence
from webapp.web.fields import read_fields
from webapp.web.job import Job
from webapp.web.languages import detect, languages
from webapp.web.openapi import documented
from webapp.web.schemas import (
    ChunkLine,
    Detection,
    DetectRequest,
    DoneLine,
    LanguageEntry,
    ModelEntry,
    SentenceDetail,
    TranslateReply,
    TranslateRequest,
)
from webapp.web.service import service
from webapp.web.streaming import stream_response, wants_stream

Item = TypeVar("Item")

blueprint = Blueprint("api", __name__)


@blueprint.post("/translate")
@documented(request=TranslateRequest, reply=TranslateReply, lines=ChunkLine | DoneLine)
def translate() -> Response:
    """Translate text or HTML.

    With `Accept: application/x-ndjson`, sentences arrive as they finish, one JSON object a line.
    The last line is `{"done": true}` or an error.
    """
    job = Job(read_fields(TranslateRequest))
    return stream_response(stream_lines(job)) if wants_stream() else jsonify(whole_reply(job))


@blueprint.post("/detect")
@documented(request=DetectRequest, reply=list[Detection])
def detect_language() -> list[Detection]:
    """Tell the language of a text.

    Short or unclear text counts as English, with a confidence of 0.
    """
    return [detect([read_fields(DetectRequest).q])]


@blueprint.route("/languages", methods=["GET", "POST"])
@documented(reply=list[LanguageEntry])
def list_languages() -> list[LanguageEntry]:
    """List the languages, sources and targets alike.

    Older versions of `libretranslatepy` ask with POST.
    """
    return languages(service().translator.engine.store)


@blueprint.get("/models")
@documented(reply=list[ModelEntry])
def list_models() -> list[ModelEntry]:
    """List the installed models."""
    store = service().translator.engine.store
    defaults = {model.name for model in store.defaults.values()}
    return [
        {
            "name": name,
            "source": model.manifest.source,
            "target": model.manifest.target,
            "default": name in defaults,
            "formality": model.manifest.supports_formality,
            "classic": model.manifest.is_classic,
            "size": model.size,
            "description": model.manifest.description,
        }
        for name, model in sorted(store.models.items())
    ]


def whole_reply(job: Job) -> TranslateReply:
    fields = job.fields

    def like_q(values: list[Item]) -> Item | list[Item]:
        return values if isinstance(fields.q, list) else values[0]

    results = job.translate()
    reply: TranslateReply = {"translatedText": like_q([result.text for result in results])}
    if fields.source == "auto":
        reply["detectedLanguage"] = like_q(job.detections)
    if fields.alternatives:
        alternatives = [list(result.alternatives) for result in results]
        reply["alternatives"] = like_q(alternatives)
    if fields.details:
        sentences = [sentence_details(result.sentences) for result in results]
        reply["sentences"] = like_q(sentences)
    return reply


def stream_lines(job: Job) -> Generator[Mapping[str, object], None, None]:
    fields = job.fields
    with closing(job.stream()) as chunks:
        for chunk in chunks:
            progress = round(chunk.progress, 4)
            line: ChunkLine = {"index": chunk.index, "text": chunk.text, "progress": progress}
            if fields.source == "auto":
                line["detectedLanguage"] = job.detections[chunk.index]
            if fields.details or fields.alternatives:
                line["sentences"] = sentence_details(chunk.sentences)
            yield line
    yield DoneLine(done=True)


def sentence_details(sentences: Sequence[Sentence]) -> list[SentenceDetail]:
    return [
        {
            "source": sentence.source,
            "target": sentence.target,
            "confidence": round(sentence.confidence, 3),
            "status": sentence.status,
            "alignment": list(sentence.alignment),
            "alternatives": list(sentence.alternatives),
        }
        for sentence in sentences
    ]
