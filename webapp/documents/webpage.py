"""Web pages (.html). The translator handles the markup, and this declares language and encoding."""

import re
from collections.abc import Sequence
from html import escape
from html.parser import HTMLParser

from webapp.documents.contents import decode
from webapp.documents.document import Limits, Markup
from webapp.translation.html_parts import VOID

_EMBEDDED_FILE = re.compile(r";base64,[A-Za-z0-9+/=]+")
_XML_ENCODING = re.compile(r"""\A(\s*<\?xml[^<>]*?encoding=["'])[^"'<>]*""")

Attributes = dict[str, str | None]


class WebPage:
    markup: Markup = "html"

    def __init__(self, data: bytes, target: str, limits: Limits) -> None:
        text = decode(data)
        limits.check_characters(len(_EMBEDDED_FILE.sub("", text)))
        self.passages = [text] if text.strip() else []
        self._target = target

    def save(self, translations: Sequence[str], source: str) -> bytes:
        page = _XML_ENCODING.sub(r"\1UTF-8", translations[0])
        return _Declarations(page, source, self._target).rewritten().encode()


class _Declarations(HTMLParser):
    """Edits the tags that declare a language or an encoding, and copies all else as it stands."""

    def __init__(self, page: str, source: str, target: str) -> None:
        super().__init__()
        self._page, self._source, self._target = page, source, target
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", page))]
        self._edits: list[tuple[int, int, str]] = []
        self._ends: dict[str, int] = {}
        """Where the doctype and the first of each start tag end."""
        self._declares_encoding = False
        self._untranslated: list[str] = []
        """The open element that is not translated, and any of its own kind inside it."""

    def rewritten(self) -> str:
        self.feed(self._page)
        top = self._ends.get("doctype", 0)
        if "html" not in self._ends:
            self._edits.append((top, top, f'<html lang="{escape(self._target)}">'))
        if not self._declares_encoding:
            head = self._ends.get("head", self._ends.get("html", top))
            self._edits.append((head, head, '<meta charset="utf-8"/>'))
        pieces, copied = [], 0
        for start, end, replacement in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += [self._page[copied:start], replacement]
            copied = end
        return "".join(pieces) + self._page[copied:]

    def handle_decl(self, decl: str) -> None:
        self._ends.setdefault("doctype", self._page.index(">", self._offset()) + 1)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start, original = self._offset(), self.get_starttag_text() or ""
        self._ends.setdefault(tag, start + len(original))
        before = dict(attrs)
        inside = self._untranslated
        if tag not in VOID and (tag == inside[0] if inside else _refuses_translation(before)):
            inside.append(tag)
        after = before | self._language(tag, before) | (self._meta(before) if tag == "meta" else {})
        if after != before:
            written = (n if v is None else f'{n}="{escape(v)}"' for n, v in after.items())
            close = "/>" if original.endswith("/>") else ">"
            self._edits.append((start, start + len(original), f"<{tag} {' '.join(written)}{close}"))

    def handle_endtag(self, tag: str) -> None:
        if self._untranslated[-1:] == [tag]:
            self._untranslated.pop()

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _language(self, tag: str, attributes: Attributes) -> Attributes:
        declared = [name for name in ("lang", "xml:lang") if name in attributes]
        if self._untranslated:
            return {}
        if tag == "html":
            return dict.fromkeys(["lang", *declared], self._target)
        # Word repeats the language on the body and on spans, which would outrank the page's own.
        return {
            name: self._target
            for name in declared
            if (attributes[name] or "").lower().partition("-")[0] == self._source
        }

    def _meta(self, attributes: Attributes) -> Attributes:
        header = (attributes.get("http-equiv") or "").lower()
        if "charset" in attributes:
            self._declares_encoding = True
            return {"charset": "utf-8"}
        if header == "content-type":
            self._declares_encoding = True
            return {"content": "text/html; charset=utf-8"}
        return {"content": self._target} if header == "content-language" else {}


def _refuses_translation(attributes: Attributes) -> bool:
    classes = (attributes.get("class") or "").split()
    return (attributes.get("translate") or "").lower() == "no" or "notranslate" in classes
