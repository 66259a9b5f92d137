"""What a program's message has that prose does not: an access key, or a count to agree with."""

import re
from collections.abc import Iterator

# The mark before a menu item's access key: "&File", "E&xit" or "_Open", but not "R&D" or "&amp;".
_ACCESS_KEY = re.compile(
    r"(?P<before>(?:[^&_\n]{0,40} )?(?:[A-Za-z][a-z]{0,20}(?=&[a-z]))?)"
    r"(?P<mark>[&_])(?!\w+;)(?P<after>[A-Za-z][^&_\n=]{0,40})"
)
_COUNT = re.compile(
    r"%(?:\d\$|\(\w{1,40}\))?l{0,2}[diun]\b"
    r"|%\((?:n|num\w{0,20}|\w{0,20}count\w{0,20})\)s"
    r"|(?<![{$%])\{(?:0?|n|num\w{0,20}|\w{0,20}count\w{0,20})\}"
    r"|%s(?= [a-z])"
)
_ONE = re.compile(r"(?<![\w%$.,{])1(?![\w$}]|[.,]\d)")


class Message:
    def __init__(self, source: str, *, is_singular: bool = False) -> None:
        self._key = _ACCESS_KEY.fullmatch(source)
        # The mark would make its word pass for an identifier.
        text = self._key["before"] + self._key["after"] if self._key else source
        self.passages = [text]
        # A model makes a noun plural after a placeholder, so the singular is also tried with "1".
        self._counts = _COUNT.findall(text) if is_singular and not _ONE.search(text) else []
        if len(self._counts) == 1:
            self.passages.append(_COUNT.sub("1", text))

    def translation(self, results: Iterator[str]) -> str:
        """Takes one result for each of its passages."""
        text, *with_one = (next(results) for _ in self.passages)
        if with_one and len(_ONE.findall(with_one[0])) == 1:
            text = _ONE.sub(self._counts[0], with_one[0])
        return _with_key(text, self._key["mark"], self._key["after"][0]) if self._key else text


def _with_key(text: str, mark: str, key: str) -> str:
    """On the same letter if the text has it, or else on the first, outside placeholders."""
    letters = [found for found in re.finditer(r"[%{<$]\S*|([A-Za-z])", text) if found[1]]
    same = [letter for letter in letters if letter[1].lower() == key.lower()]
    at = (same or letters)[0].start() if letters else 0
    return text[:at] + mark + text[at:]
