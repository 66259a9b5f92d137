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

# An entry's translation: its msgstr lines and the strings that continue them.
_MSGSTR = re.compile(r'^([ \t]*msgstr.*(?:\n\s*+(?:"|msgstr).*)*)', re.MULTILINE)
_FLAGS = re.compile(r"^#,", re.MULTILINE)
_AFTER_COMMENTS = re.compile(r"^(?=[ \t]*(?:#\||msgctxt|msgid))", re.MULTILINE)
_HEADER_ID = re.compile(r'^[ \t]*msgid\s+""\s*\Z', re.MULTILINE)
_CONTEXT = re.compile(r"^[ \t]*msgctxt", re.MULTILINE)
_PLURAL_COUNT = re.compile(r"nplurals\s*=\s*([1-9])\b")
# The mark before a menu item's access key: "&File", "E&xit" or "_Open", but not "R&D" or "&amp;".
_ACCESS_KEY = re.compile(
    r"(?P<before>(?:[^&_\n]{0,40} )?(?:[A-Za-z][a-z]{0,20}(?=&[a-z]))?)"
    r"(?P<mark>[&_])(?!\w+;)(?P<after>[A-Za-z][^&_\n=]{0,40})"
)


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
        self._empty = [
            (at, entry)
            for at, entry in zip(places, entries, strict=True)
            if not all(translation for _, translation in self._forms(entry).values())
        ]
        self.passages = [
            _without_access_key(source)
            for _, entry in self._empty
            for source, translation in self._forms(entry).values()
            if not translation
        ]

    def save(self, translations: Sequence[str], source: str) -> bytes:
        pieces, results = self._pieces, iter(translations)
        for at, entry in self._empty:
            if not entry.fuzzy:
                pieces[at] = _mark_fuzzy(pieces[at])
            pieces[at + 1] = "\n".join(
                _field(keyword, translation or _with_access_key(next(results), source))
                for keyword, (source, translation) in self._forms(entry).items()
            )
        header = _field("msgstr", "".join(f"{k}: {v}\n" for k, v in self._header.items()))
        if self._header_place is None:
            pieces.insert(0, f'msgid ""\n{header}\n\n')
        else:
            pieces[self._header_place + 1] = header
        return "".join(pieces).replace("\n", self._line_end).encode()

    def _forms(self, entry: polib.POEntry) -> dict[str, tuple[str, str]]:
        """The source and the present translation under each of an entry's keywords."""
        if not entry.msgid_plural:
            return {"msgstr": (entry.msgid, entry.msgstr)}
        present = entry.msgstr_plural
        forms = sorted({*range(self._plural_count), *filter(present.get, present)})
        singular = entry.msgid if self._plural_count > 1 else entry.msgid_plural
        return {
            f"msgstr[{form}]": (entry.msgid_plural if form else singular, present.get(form, ""))
            for form in forms
        }


def _parse(text: str) -> polib.POFile:
    try:
        # polib opens its argument if that is a path. It splits lines at more than gettext does.
        return polib.pofile(f"\n{text}\n", encoding="utf-8")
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


def _without_access_key(source: str) -> str:
    """The mark would make its word pass for an identifier."""
    found = _ACCESS_KEY.fullmatch(source)
    return found["before"] + found["after"] if found else source


def _with_access_key(translation: str, source: str) -> str:
    """On the same letter if the translation has it, or else on the first, outside placeholders."""
    found = _ACCESS_KEY.fullmatch(source)
    if not found:
        return translation
    plain = re.finditer(r"[%{<$]\S*|([A-Za-z])", translation)
    letters = [letter for letter in plain if letter[1]]
    same = [letter for letter in letters if letter[1].lower() == found["after"][0].lower()]
    at = (same or letters)[0].start() if letters else 0
    return translation[:at] + found["mark"] + translation[at:]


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
