"""`POST /documents`: a file in, and its translation out. Both stay in memory."""

import base64
import io
import threading
import unicodedata
from collections.abc import Generator, Mapping
from contextlib import closing
from typing import Literal

from flask import Blueprint, Response, current_app, request, send_file
from flask.blueprints import BlueprintSetupState
from pydantic import with_config
from typing_extensions import TypedDict
from werkzeug.exceptions import RequestEntityTooLarge

from webapp.documents.document import MEGABYTE, TooLargeError
from webapp.documents.job import DocumentJob, Steps, TranslatedFile
from webapp.inference.interface import BusyError
from webapp.web.admission import admit, check_client
from webapp.web.errors import RequestError
from webapp.web.fields import read_fields
from webapp.web.languages import source_languages
from webapp.web.openapi import documented
from webapp.web.schemas import DOCUMENTED, OptionFields, TranslateRequest
from webapp.web.service import request_scope, service
from webapp.web.streaming import stream_response, wants_stream

# The other fields share the body with the file.
FIELD_BYTES = MEGABYTE
LINE_BYTES = 48 * 1024
NAME_CHARACTERS = 200

blueprint = Blueprint("documents", __name__)


class DocumentRequest(OptionFields):
    check_language: bool = True
    """Whether to refuse a document that is plainly in a language other than the model's."""


@with_config(DOCUMENTED)
class ProgressLine(TypedDict):
    progress: float
    """The share of the document that is done, from 0 to 1."""


@with_config(DOCUMENTED)
class DataLine(TypedDict):
    data: str
    """The next bytes of the translated file, in Base64. Each line is decoded by itself."""


@with_config(DOCUMENTED)
class FileDoneLine(TypedDict):
    """The last line of a complete stream."""

    done: Literal[True]
    name: str
    """A name for the file, such as `report.fr.docx`."""
    type: str
    """Its media type."""
    untranslated: int
    """How many sentences could not be translated, and were left as they were."""


@blueprint.record_once
def make_places(state: BlueprintSetupState) -> None:
    """An open document takes far more memory than a text, so there are fewer places."""
    settings = state.app.extensions["enface"].settings
    state.app.extensions["document_places"] = threading.Semaphore(settings.max_concurrent_documents)


@blueprint.post("/documents")
@documented(
    request=DocumentRequest, upload=True, reply="*/*", lines=ProgressLine | DataLine | FileDoneLine
)
def translate_document() -> Response:
    """Translate a file and keep its formatting.

    It takes .docx, .pptx, .html, .txt, .srt, .po and .pot, and answers with the translated file.
    With `Accept: application/x-ndjson`, progress comes first, then the file in parts, and last
    `{"done": true, ...}` or an error.
    """
    try:
        steps = start()
    except TooLargeError as error:
        raise RequestError(str(error), 413, "too_long") from None
    if wants_stream():
        return stream_response(stream_lines(steps))
    with closing(steps):
        while not isinstance(file := next(steps), TranslatedFile):
            check_client()
    response = send_file(
        io.BytesIO(file.data), file.media_type, as_attachment=True, download_name=file.name
    )
    response.content_type = file.media_type
    return response


def start() -> Steps:
    limits = service().settings.document_limits
    request.max_content_length = limits.file_bytes + FIELD_BYTES
    try:
        upload = request.files.get("file")
    except RequestEntityTooLarge:
        limits.check_file(request.content_length or 0)
        raise
    fields = read_fields(DocumentRequest, request.values.to_dict())
    if upload is None or not upload.filename:
        raise RequestError("file is missing: send it, with its name, as multipart/form-data")
    if len(request.files.getlist("file")) > 1:
        raise RequestError("file is wrong: send one file in each request")

    translator = admit()
    places = current_app.extensions["document_places"]
    if not places.acquire(blocking=False):
        raise BusyError("the server is busy with other documents: try again in a moment")
    request_scope().callback(places.release)

    job = DocumentJob(plain_name(upload.filename), upload.read(), fields.target, limits)
    as_text = TranslateRequest.model_construct(q=job.text, format=job.markup, **dict(fields))
    (source,) = source_languages(as_text, translator.engine.store)
    return job.run(translator, fields.options(source["language"]))


def plain_name(name: str) -> str:
    """Without folders, or the invisible characters that could break a header or fake an ending."""
    last = name.replace("\\", "/").rpartition("/")[2]
    visible = "".join(filter(lambda c: c.isprintable() or unicodedata.category(c) == "Zs", last))
    return unicodedata.normalize("NFC", visible).strip()[-NAME_CHARACTERS:]


def stream_lines(steps: Steps) -> Generator[Mapping[str, object], None, None]:
    with closing(steps):
        shown = 0.0
        yield ProgressLine(progress=shown)
        for step in steps:
            if isinstance(step, TranslatedFile):
                yield from file_lines(step)
            elif round(step, 4) > shown:
                yield ProgressLine(progress=(shown := round(step, 4)))


def file_lines(file: TranslatedFile) -> Generator[Mapping[str, object], None, None]:
    for start in range(0, len(file.data), LINE_BYTES):
        yield DataLine(data=base64.b64encode(file.data[start : start + LINE_BYTES]).decode())
    yield FileDoneLine(
        done=True, name=file.name, type=file.media_type, untranslated=file.untranslated
    )
