"""Translation memories in TMX."""

from collections.abc import Iterator
from xml.etree import ElementTree

from webapp.errors import EnfaceError
from webapp.translation.languages import language_of

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the original document's markup, not its words.
NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}


def read_units(text: str, source: str, target: str) -> list[list[str]]:
    """Each unit's source and target text, either of which may be empty."""
    if "<!ENTITY" in text:
        raise EnfaceError("it declares XML entities, which TMX does not allow")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise EnfaceError(f"it is not well-formed TMX ({error})") from error
    units = [
        {
            language_of(variant.get(XML_LANG) or variant.get("lang", "")): "".join(words(segment))
            for variant in reversed(unit.findall("{*}tuv"))
            if (segment := variant.find("{*}seg")) is not None
        }
        for unit in root.iterfind(".//{*}tu")
    ]
    languages = {language for unit in units for language in unit}
    if not {source, target} <= languages:
        found = ", ".join(sorted(languages)) or "none"
        raise EnfaceError(f"it must hold {source} and {target}, and its languages are: {found}")
    return [[unit.get(source, ""), unit.get(target, "")] for unit in units]


def words(element: ElementTree.Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag.rpartition("}")[2] not in NATIVE_CODES:
            yield from words(child)
        yield child.tail or ""
