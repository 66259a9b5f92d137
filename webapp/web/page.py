"""The two-pane page, and the form that it falls back to without JavaScript."""

from dataclasses import asdict, dataclass

from flask import Blueprint, Response, jsonify, make_response, render_template, request

from webapp.documents.formats import EXTENSIONS
from webapp.resources import STATIC
from webapp.translation.glossary_file import parse_glossary
from webapp.web.errors import RequestError, explain
from webapp.web.fields import check_limit, read_fields
from webapp.web.job import Job
from webapp.web.page_words import Words
from webapp.web.schemas import MAX_TERM_CHARACTERS, OptionFields, TranslateRequest
from webapp.web.service import service

blueprint = Blueprint("page", __name__)

# Named in the page, so that the browser fetches them all at once and not import by import.
MODULES = sorted(path.name for path in (STATIC / "page").glob("*.js"))
THEMES = ("light", "dark")


@dataclass(frozen=True)
class Offer:
    """A model, as the page lists it."""

    name: str
    label: str
    pair: str
    source: str
    target: str
    source_name: str
    target_name: str
    description: str
    formality: bool
    default: bool


@blueprint.route("/", methods=["GET", "POST"])
def index() -> Response:
    words = Words.for_browser(request.accept_languages)
    offers = list_offers(words)
    model = chosen_offer(offers)
    text = request.form.get("q", "").replace("\r\n", "\n")
    formality = "informal" if request.form.get("formality") == "informal" else "formal"

    translation, refusal = "", None
    if model and text.strip():
        try:
            translation = translate(text, model, formality)
        except Exception as error:  # noqa: BLE001 - whatever fails, the user gets the text back
            refusal = explain(error)

    theme = request.args.get("theme")
    page = render_template(
        "page/index.html",
        words=words,
        setup=setup(words, offers),
        modules=MODULES,
        embed=request.args.get("embed") == "1",
        theme=theme if theme in THEMES else None,
        offers=offers,
        model=model,
        formality=formality,
        text=text,
        translation=translation,
        refusal=refusal,
        problem=describe(refusal, model, words) if refusal and model else "",
        max_term=MAX_TERM_CHARACTERS,
    )
    response = make_response(page, refusal.status if refusal else 200)
    response.vary.add("Accept-Language")
    return response


@blueprint.post("/glossary")
def read_glossary() -> Response:
    """Gives the page the terms in a file, read as a site's own glossary is. Nothing is kept."""
    fields = read_fields(OptionFields)
    if "file" not in request.files:
        raise RequestError("file is missing")
    terms = parse_glossary(request.files["file"].read(), fields.source, fields.target)
    check_limit("max_glossary_terms", len(terms), "glossary terms")
    return jsonify(terms=list(terms.items()))


def list_offers(words: Words) -> list[Offer]:
    store = service().translator.engine.store
    defaults = {model.name for model in store.defaults.values()}
    offers = [
        Offer(
            name=model.name,
            label=words.say("classic_model", model=model.name)
            if model.manifest.is_classic
            else model.name,
            pair=model.manifest.pair,
            source=model.manifest.source,
            target=model.manifest.target,
            source_name=words.language_label(model.manifest.source),
            target_name=words.language_label(model.manifest.target),
            description=model.manifest.description,
            formality=model.manifest.supports_formality,
            default=model.name in defaults,
        )
        for model in store.models.values()
    ]
    # A new visitor starts on the first: from English, into their own language or else French.
    return sorted(
        offers,
        key=lambda offer: (
            offer.source != "en",
            offer.target != words.language,
            offer.target != "fr",
            offer.pair,
            not offer.default,
            offer.name,
        ),
    )


def chosen_offer(offers: list[Offer]) -> Offer | None:
    """Without scripts, the form still names the old pair's model after a change of pair."""
    pair = request.form.get("pair") or request.args.get("pair", "").lower()
    fitting = [offer for offer in offers if offer.pair == pair] or offers
    named = [offer for offer in fitting if offer.name == request.form.get("model")]
    return next(iter(named or fitting), None)


def translate(text: str, model: Offer, formality: str) -> str:
    fields = {
        "q": text,
        "source": model.source,
        "target": model.target,
        "model": model.name,
        "formality": formality if model.formality else None,
        "check_language": "anyway" not in request.form,
        "api_key": request.form.get("api_key"),
    }
    return Job(read_fields(TranslateRequest, fields)).translate()[0].text


def describe(refusal: RequestError, model: Offer, words: Words) -> str:
    match refusal.code:
        case "starting" | "busy":
            return words.say("not_now")
        case "too_long":
            return words.say("over_limit", limit=service().settings.max_characters)
        case "wrong_language":
            return words.say("wrong_language", language=words.language_name(model.source))
        case "key_required":
            return words.say("key_wrong" if request.form.get("api_key") else "key_required")
    return words.say("failed", reason=str(refusal))


def setup(words: Words, offers: list[Offer]) -> dict[str, object]:
    """What the scripts need to know."""
    settings = service().settings
    preset = request.args.get("pair", "").lower()
    return {
        "words": words.messages,
        "models": [asdict(offer) for offer in offers],
        "languages": {offer.source: words.language_name(offer.source) for offer in offers},
        "pairIsPreset": any(offer.pair == preset for offer in offers),
        "needsKey": bool(settings.api_keys),
        "extensions": list(EXTENSIONS),
        "limits": {
            "characters": settings.max_characters,
            "alternatives": settings.max_alternatives,
            "terms": settings.max_glossary_terms,
            "upload": settings.max_upload_bytes,
        },
    }
