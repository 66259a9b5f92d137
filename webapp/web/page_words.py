"""The page's words, in the language that the browser asks for."""

import tomllib
from dataclasses import dataclass

from babel import Locale
from babel.numbers import format_decimal
from werkzeug.datastructures import LanguageAccept

from webapp.resources import TEMPLATES
from webapp.translation.languages import language_of

MESSAGES: dict[str, dict[str, str]] = tomllib.loads(
    (TEMPLATES / "page" / "words.toml").read_text("utf-8")
)
USUAL_LANGUAGE = "en"


@dataclass(frozen=True)
class Words:
    language: str

    @classmethod
    def for_browser(cls, accepted: LanguageAccept) -> "Words":
        # `best_match` would prefer an exact "en" to a first choice of "fr-CA".
        wanted = (language_of(tag) for tag, quality in accepted if quality > 0)
        return cls(next((code for code in wanted if code in MESSAGES), USUAL_LANGUAGE))

    @property
    def messages(self) -> dict[str, str]:
        return MESSAGES[self.language]

    def say(self, name: str, **values: int | str) -> str:
        written = {
            slot: format_decimal(value, locale=self.language) if isinstance(value, int) else value
            for slot, value in values.items()
        }
        return self.messages[name].format_map(written)

    def language_name(self, code: str) -> str:
        """As it is written inside a sentence."""
        return str(Locale(self.language).languages.get(code, code))

    def language_label(self, code: str) -> str:
        name = self.language_name(code)
        return name[0].upper() + name[1:]
