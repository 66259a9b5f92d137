"""Plain text (.txt)."""

from collections.abc import Sequence

from webapp.documents.contents import decode
from webapp.documents.document import Limits, Markup


class PlainText:
    markup: Markup = "text"

    def __init__(self, data: bytes, target: str, limits: Limits) -> None:
        text = decode(data)
        limits.check_characters(len(text))
        self.passages = [text] if text.strip() else []

    def save(self, translations: Sequence[str], source: str) -> bytes:
        return translations[0].encode()
