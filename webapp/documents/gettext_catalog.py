"""Gettext catalogues (.po, .pot).

polib reads the file, and the new translations are spliced into its text. Writing it all again
would wrap every entry afresh, and bury the new lines in the version history.
"""

import gettext
import re
from collections.abc import Sequence

import polib
from babel.core import UnknownLocaleError
from babel.messages.plurals import get_plural

from webapp.documents.contents import decode, split_line_end
from webapp.documents.document import DocumentError, Limits, Markup
from webapp.documents.gettext_message import Message

# An entry's translation: its msgstr lines and the strings that continue them.
_MSGSTR = re.compile(r'^([ \t]*msgstr.*(?:\n\s*+(?:"|msgstr).*)*)', re.MULTILINE)
_FLAGS = re.compile(r"^#,", re.MULTILINE)
_AFTER_COMMENTS = re.compile(r"^(?=[ \t]*(?:#\||msgctxt|msgid))", re.MULTILINE)
_HEADER_ID = re.compile(r'^[ \t]*msgid\s+""\s*\Z', re.MULTILINE)
_CONTEXT = re.compile(r"^[ \t]*msgctxt", re.MULTILINE)
_PLURAL_COUNT = re.compile(r"nplurals\s*=\s*([1-9])\b")

Forms = dict[str, str | Message]
"""Under each of an entry's keywords, its translation or else the message to translate."""


class Catalog:
    markup: Markup = "text"

    def __init__(self, data: bytes, target: str, limits: Limits) -> None:
        text, self._line_end = split_line_end(decode(data))
        limits.check_characters(len(text))
        catalog = _parse(text)
        self._header = _header(catalog, target)
        count = _PLURAL_COUNT.search(self._header["Plural-Forms"])
        self._plural_count = int(count[1]) if count else 2

        # Each entry is two pieces: all that leads up to its translation, then that translation.
        self._pieces = _MSGSTR.split(text)
        places = list(range(0, len(self._pieces) - 1, 2))
        self._header_place = next((at for at in places if _is_header(self._pieces[at])), None)
        places = [at for at in places if at != self._header_place]
        entries = [entry for entry in catalog if not entry.obsolete]
        if len(places) != len(entries):
            raise DocumentError("the file is damaged: each msgid needs exactly one msgstr")
        every = ((at, e, self._forms(e)) for at, e in zip(places, entries, strict=True))
        self._unfinished = [(at, e, forms) for at, e, forms in every if _missing(forms)]
        self.passages = [
            passage
            for *_, forms in self._unfinished
            for message in _missing(forms)
            for passage in message.passages
        ]

    def save(self, translations: Sequence[str], source: str) -> bytes:
        pieces, results = self._pieces, iter(translations)
        for at, entry, forms in self._unfinished:
            if not entry.fuzzy:
                pieces[at] = _mark_fuzzy(pieces[at])
            pieces[at + 1] = "\n".join(
                _field(keyword, form if isinstance(form, str) else form.translation(results))
                for keyword, form in forms.items()
            )
        header = _field("msgstr", "".join(f"{k}: {v}\n" for k, v in self._header.items()))
        if self._header_place is None:
            pieces.insert(0, f'msgid ""\n{header}\n\n')
        else:
            pieces[self._header_place + 1] = header
        return "".join(pieces).replace("\n", self._line_end).encode()

    def _forms(self, entry: polib.POEntry) -> Forms:
        if not entry.msgid_plural:
            return {"msgstr": entry.msgstr or Message(entry.msgid)}
        present = entry.msgstr_plural
        forms = sorted({*range(self._plural_count), *filter(present.get, present)})
        plural = Message(entry.msgid_plural)
        first = Message(entry.msgid, is_singular=True) if self._plural_count > 1 else plural
        return {f"msgstr[{n}]": present.get(n) or (plural if n else first) for n in forms}


def _missing(forms: Forms) -> list[Message]:
    return [form for form in forms.values() if isinstance(form, Message)]


class _Source(str):
    """polib would also end a line at U+2028 or a form feed, which a message may hold."""

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self.split("\n")


def _parse(text: str) -> polib.POFile:
    try:
        # polib opens its argument if that is a path.
        return polib.pofile(_Source(f"\n{text}\n"), encoding="utf-8")
    except (OSError, ValueError, IndexError, KeyError) as error:
        # polib's message may quote the file.
        line = re.search(r"\(line (\d+)\)", str(error))
        where = f" at line {int(line[1]) - 1}" if line else ""
        raise DocumentError(
            f"the file is damaged, or is not a gettext catalogue: there is a syntax error{where}"
        ) from None


def _is_header(lead: str) -> bool:
    return bool(_HEADER_ID.search(lead)) and not _CONTEXT.search(lead)


def _header(catalog: polib.POFile, target: str) -> dict[str, str]:
    header = dict(catalog.metadata)
    language = re.split(r"[-_@.]", header.get("Language", "").lower())[0]
    if language != target:
        if language and catalog.translated_entries():
            raise DocumentError(
                "the catalogue already holds translations into another language, as its Language "
                "header says: choose that language, or translate the .pot template"
            )
        header["Language"] = target
    if language not in ("", target) or not _PLURAL_COUNT.search(header.get("Plural-Forms", "")):
        header["Plural-Forms"] = _plural_forms(target)
    header["Content-Type"] = "text/plain; charset=UTF-8"
    return header


def _plural_forms(language: str) -> str:
    try:
        rule = get_plural(language)
    except (UnknownLocaleError, ValueError):
        rule = get_plural("en")
    # CLDR gives French and Spanish a third form for whole millions, which msginit leaves out.
    form = gettext.c2py(rule.plural_expr)
    if rule.num_plurals == 3 and len({form(n) for n in range(200)}) == 2:
        return f"nplurals=2; plural=({'n > 1' if form(0) == form(1) else 'n != 1'});"
    return rule.plural_forms


def _mark_fuzzy(lead: str) -> str:
    """Obsolete entries may come first, and their flags are not this entry's."""
    obsolete = lead.rfind("\n#~")
    start = lead.index("\n", obsolete + 1) if obsolete >= 0 else 0
    own = lead[start:]
    if _FLAGS.search(own):
        return lead[:start] + _FLAGS.sub("#, fuzzy,", own, count=1)
    return lead[:start] + _AFTER_COMMENTS.sub("#, fuzzy\n", own, count=1)


def _field(keyword: str, text: str) -> str:
    lines = [f'"{polib.escape(line)}"' for line in re.findall(r".*\n|.+", text)]
    return f"{keyword} " + "\n".join(lines if len(lines) == 1 else ['""', *lines])
