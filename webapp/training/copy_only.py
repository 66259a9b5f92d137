"""Find the target pieces that a model's data needs only for copying."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from webapp.models.copy_only import COPY_ONLY_FILE, copy_only_file, letters, spellings
from webapp.models.tokenizer import Tokenizer
from webapp.store.folder import ModelContents
from webapp.training.corpus import Pair

# In less text, a piece's absence says little about the language.
FEWEST_PAIRS = 300_000
# In so much text, a single use is nearly always a misaligned name.
FEWEST_USES = 2


def with_copy_only(model: ModelContents, pairs: Sequence[Pair]) -> ModelContents:
    """Never a single letter, or a piece with a digit or mark: "7.5" and "2 pm" are rewritten."""
    if len(set(pairs)) < FEWEST_PAIRS:
        return model
    target, uses = model.tokenizer.target, uncopied_uses(model.tokenizer, pairs)
    pieces = (target.id_to_piece(token) for token in range(len(target)))
    plain = (piece for piece in pieces if len(letters(piece)) > 1 and letters(piece).isalpha())
    return _with(model, (piece for piece in plain if uses[piece] < FEWEST_USES))


def free_to_write(model: ModelContents, pairs: Iterable[Pair]) -> ModelContents:
    """So that further training can teach it a name or term that no source spells."""
    tokenizer = model.tokenizer
    if not tokenizer.copy_only.ids:
        return model
    uses = uncopied_uses(tokenizer, pairs)
    pieces = tokenizer.target.id_to_piece(tokenizer.copy_only.ids)
    return _with(model, (piece for piece in pieces if not uses[piece]))


def uncopied_uses(tokenizer: Tokenizer, pairs: Iterable[Pair]) -> Counter[str]:
    """For each piece, the pairs whose translation has it and whose source does not spell it."""
    uses: Counter[str] = Counter()
    for source, target in pairs:
        spelt = " ".join(spellings(source))
        pieces = set(tokenizer.target.encode(target, out_type=str))
        uses.update(piece for piece in pieces if letters(piece) not in spelt)
    return uses


def _with(model: ModelContents, pieces: Iterable[str]) -> ModelContents:
    files = model.tokenizer_files | {COPY_ONLY_FILE: copy_only_file(pieces)}
    return replace(model, tokenizer_files=files)
