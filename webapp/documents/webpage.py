"""Web pages (.html). The translator handles the markup, and this declares language and encoding."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from turbohtml import TokenType

from webapp.documents.contents import decode
from webapp.documents.document import Limits, Markup
from webapp.translation.html_parts import Part, html_parts
from webapp.translation.html_passages import refuses_translation
from webapp.translation.languages import language_of

_EMBEDDED_FILE = re.compile(r";base64,[A-Za-z0-9+/=]+")
_XML_ENCODING = re.compile(r"""\A(\s*<\?xml[^<>]*?encoding=["'])[^"'<>]*""")

Edit = tuple[int, int, str]


class WebPage:
    markup: Markup = "html"

    def __init__(self, data: bytes, target: str, limits: Limits) -> None:
        text = decode(data)
        limits.check_characters(len(_EMBEDDED_FILE.sub("", text)))
        self.passages = [text] if text.strip() else []
        self._target = target

    def save(self, translations: Sequence[str], source: str) -> bytes:
        page = _XML_ENCODING.sub(r"\1UTF-8", translations[0])
        # The translator has already held it to the limit on depth.
        parts = html_parts(page, len(page))
        edits = [*self._additions(parts), *self._changes(page, parts, source)]
        pieces, copied = [], 0
        for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [page[copied:start], replacement]
            copied = end
        return ("".join(pieces) + page[copied:]).encode()

    def _additions(self, parts: list[Part]) -> Iterator[Edit]:
        tags = [part for part in parts if part.type is TokenType.START_TAG]
        ends = {tag.text: tag.end for tag in reversed(tags)}
        top = next((part.end for part in parts if part.type is TokenType.DOCTYPE), 0)
        if "html" not in ends:
            yield top, top, f'<html lang="{escape(self._target)}">'
        if not any(map(_encoding, tags)):
            head = ends.get("head", ends.get("html", top))
            yield head, head, '<meta charset="utf-8"/>'

    def _changes(self, page: str, parts: list[Part], source: str) -> Iterator[Edit]:
        last_untranslated = -1
        for index, tag in enumerate(parts):
            if tag.type is not TokenType.START_TAG:
                continue
            if refuses_translation(tag):
                last_untranslated = max(last_untranslated, tag.last or index)
            languages = _languages(tag, source) if index > last_untranslated else []
            wanted = tag.attributes | dict.fromkeys(languages, self._target) | _encoding(tag)
            if wanted != tag.attributes:
                written = " ".join(f'{name}="{escape(value)}"' for name, value in wanted.items())
                close = "/>" if page.endswith("/>", 0, tag.end) else ">"
                yield tag.start, tag.end, f"<{tag.text} {written}{close}"


def _languages(tag: Part, source: str) -> list[str]:
    """The attributes that should name the new language."""
    declared = [name for name in ("lang", "xml:lang") if name in tag.attributes]
    if tag.text == "html":
        return ["lang", *declared]
    if _header(tag) == "content-language":
        return ["content"]
    # Word repeats the language on the body and on spans, which would outrank the page's own.
    return [name for name in declared if language_of(tag.attributes[name]) == source]


def _encoding(tag: Part) -> dict[str, str]:
    if tag.text == "meta" and "charset" in tag.attributes:
        return {"charset": "utf-8"}
    return {"content": "text/html; charset=utf-8"} if _header(tag) == "content-type" else {}


def _header(tag: Part) -> str:
    return tag.attributes.get("http-equiv", "").lower()
