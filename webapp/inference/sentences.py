"""From a sentence's text to a search, and from the finished search to hypotheses."""

from webapp.errors import EnfaceError
from webapp.inference.alignment import align
from webapp.inference.interface import Hypothesis, SearchOptions
from webapp.inference.search import Search, length_limit
from webapp.models.tokenizer import Tokenizer
from webapp.store.manifest import Manifest


def begin(
    sentence: str, manifest: Manifest, tokenizer: Tokenizer, options: SearchOptions
) -> Search:
    if options.formality not in manifest.tokenizer.start_ids:
        raise EnfaceError(f"this model has no {options.formality} register")
    source = tokenizer.encode_source(sentence)
    limit = length_limit(len(source) - len(tokenizer.prefix_ids))
    return Search(source, manifest, options, limit, tokenizer.copy_only.spelt_in(sentence))


def hypotheses(sentence: str, tokenizer: Tokenizer, search: Search) -> list[Hypothesis]:
    source_spans = tokenizer.source_spans(sentence)
    found: dict[str, Hypothesis] = {}
    for candidate in search.candidates:
        text, spans = tokenizer.decode_with_spans(candidate.tokens)
        # Different tokens can spell the same text.
        if text not in found:
            found[text] = Hypothesis(
                text,
                candidate.log_probability / len(candidate.tokens),
                candidate.finished,
                align(sentence, source_spans, text, spans, candidate.attention),
            )
    return list(found.values())
