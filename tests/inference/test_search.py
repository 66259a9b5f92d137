"""Search over `encode` and `step`, against a plain search that scores whole prefixes by `call`."""

from functools import cache

import numpy as np
import pytest

from tests.inference.copier import MANIFEST
from tests.support.tiny import tiny_model
from webapp.inference.interface import SearchOptions
from webapp.inference.search import Search

pytestmark = pytest.mark.filterwarnings("ignore:You are using a softmax")

END = 1
LIMIT = 6
SOURCES = [[5, 9, END], [*range(30, 49), END], [7, 7, 12, 40, 3, END]]
FAMILIES = {
    "t5": {"gated": True, "activation": "gelu_tanh", "tied_output": False},
    "marian": {"family": "marian", "activation": "swish", "embedding_scale": 0.5},
}


@cache
def tiny(family):
    from webapp.inference.direct import DirectSearch
    from webapp.store.network import build_network

    contents = tiny_model(**FAMILIES[family])
    # Few enough tokens that some hypotheses end.
    banned = (0, 2, *range(8, 64))
    tokenizer = contents.manifest.tokenizer.model_copy(
        update={"banned_ids": banned, "start_ids": {"auto": 0, "formal": 63}}
    )
    network = build_network(contents)
    return network, DirectSearch(
        network, contents.manifest.model_copy(update={"tokenizer": tokenizer})
    )


def forced(network, source, prefixes):
    """The log-probabilities of every next token, [prefixes, length, vocabulary]."""
    batch = {}
    for side, rows in (("source", [source] * len(prefixes)), ("target", prefixes)):
        batch[side] = tokens = np.array(rows, "int32")
        batch[f"{side}_positions"] = np.indices(tokens.shape, "int32")[1]
        batch[f"{side}_segments"] = np.ones_like(tokens)
    logits = np.array(network(batch))
    return logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)


def plain_search(network, source, width):
    beams, finished = [(0.0, [0])], []
    for length in range(1, LIMIT + 1):
        rows = forced(network, source, [tokens for _, tokens in beams])[:, -1]
        longer = [
            (total + row[token], [*tokens, token])
            for (total, tokens), row in zip(beams, rows, strict=True)
            for token in (END, *range(3, 8))
        ]
        longer.sort(reverse=True)
        finished += [(total / length, it[1:]) for total, it in longer[:width] if it[-1] == END]
        finished.sort(reverse=True)
        beams = [beam for beam in longer if beam[1][-1] != END][:width]
        if len(finished) >= width and finished[width - 1][0] >= beams[0][0] / length:
            break
    return [*finished, *((total / LIMIT, tokens[1:]) for total, tokens in beams)][:width]


@pytest.mark.parametrize(("family", "width"), [("t5", 1), ("t5", 6), ("marian", 4)])
def test_a_batch_finds_what_a_plain_search_does(family, width):
    network, direct = tiny(family)
    found = direct.search(SOURCES, SearchOptions(beam_size=width), LIMIT)
    for source, candidates in zip(SOURCES, found, strict=True):
        scores, tokens = zip(*plain_search(network, source, width), strict=True)
        assert [candidate.tokens for candidate in candidates] == list(tokens)
        assert [candidate.score for candidate in candidates] == pytest.approx(scores, abs=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_long_hypothesis_scores_as_call_does_from_its_register_token(family):
    from webapp.inference.direct import DirectSearch

    network, _ = tiny(family)
    tokenizer = MANIFEST.tokenizer.model_copy(
        update={"banned_ids": (END,), "start_ids": {"formal": 63}}
    )
    manifest = MANIFEST.model_copy(update={"architecture": network.config, "tokenizer": tokenizer})
    found = DirectSearch(network, manifest).search(SOURCES, SearchOptions("formal"), 40)
    for source, (best, *_) in zip(SOURCES, found, strict=True):
        assert (len(best.tokens), best.finished) == (40, False)
        (rows,) = forced(network, source, [[63, *best.tokens[:-1]]])
        assert best.log_probability == pytest.approx(rows[range(40), best.tokens].sum(), abs=1e-2)


def scripted(chances, length_penalty=1.0, beam_size=None, limit=20):
    """Search where a token's chance depends on the one before it alone."""
    decoding = MANIFEST.decoding.model_copy(update={"length_penalty": length_penalty})
    manifest = MANIFEST.model_copy(update={"decoding": decoding})
    search = Search([END], manifest, SearchOptions(beam_size=beam_size), limit)
    search.remember_source(np.zeros((2, 1, 1), "float32"))
    while not search.done:
        rows = [[chances[beam.token].get(token, 0) for token in range(8)] for beam in search.beams]
        offers, written = np.argsort(np.negative(rows), kind="stable"), np.zeros((len(rows), 2, 1))
        best = np.take_along_axis(np.array(rows), offers, axis=1)
        search.advance(offers, best, written, np.zeros((len(rows), 1)))
    return search


@pytest.mark.parametrize(("penalty", "best"), [(0.0, [3, END]), (1.0, [4, 5, 6, END])])
def test_length_normalisation_lets_a_longer_hypothesis_win(penalty, best):
    chances = {0: {3: 0.55, 4: 0.45}, 3: {END: 1}, 4: {5: 1}, 5: {6: 1}, 6: {END: 1}}
    assert scripted(chances, penalty, beam_size=2).candidates[0].tokens == best


def test_a_loop_is_cut_off_and_ranks_below_a_hypothesis_that_ended():
    ended, loop = scripted({0: {3: 0.9, 4: 0.1}, 3: {3: 1}, 4: {END: 1}}).candidates
    assert (ended.tokens, ended.finished) == ([4, END], True)
    assert (loop.tokens, loop.finished) == ([3] * 20, False)


def test_the_usual_search_stops_once_a_finished_hypothesis_leads():
    chances = {0: {3: 0.9, 4: 0.1}, 3: {END: 1}, 4: {5: 1}, 5: {END: 1}}
    assert len(scripted(chances).candidates) == 1
    assert len(scripted(chances, beam_size=4).candidates) == 2


def test_the_slots_of_dead_beams_are_used_again():
    """Only the best beam has children here, so the cache holds one slot for each step."""
    chances = {token: {3: 0.4, 4: 0.3, 5: 0.2, 6: 0.1} for token in (0, 3)}
    search = scripted(chances | {token: {7: 1e-9} for token in (4, 5, 6)}, limit=50)
    assert len(search.slot_positions) == 50


def test_the_beam_stays_full_when_every_hypothesis_would_rather_end():
    chances = {0: {3: 0.6, 4: 0.4}, 3: {END: 0.9, 5: 0.1}, 4: {END: 0.9, 6: 0.1}}
    search = scripted(chances, beam_size=2, limit=2)
    assert [beam.token for beam in search.beams] == [5, 6]


def test_a_network_that_gives_nan_is_an_error():
    with pytest.raises(FloatingPointError):
        scripted({0: dict.fromkeys(range(8), np.nan)})
