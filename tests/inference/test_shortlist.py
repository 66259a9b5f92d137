"""The compiled output layer, against the plain product and softmax."""

from functools import partial

import numpy as np
import pytest

from tests.support.tiny import tiny_model
from webapp.inference.int4 import to_int4, with_matrix_in_int4
from webapp.inference.litert_runtime import Graph
from webapp.store.weights import as_stored

# A prime, so that the groups of tokens need padding.
TOKENS = 5003
WIDTH, BEAMS, ROWS = 64, 4, 25


def converted(function, **shapes):
    import tensorflow as tf

    from webapp.inference.convert import to_litert
    from webapp.inference.graphs import trace

    return to_litert({"it": trace(function, **shapes)}, [tf.lite.Optimize.DEFAULT])["it"]


def offered(folder, family, banned, copy_only=(), copyable=((TOKENS,) * BEAMS,) * ROWS):
    """Compiled offers, their probabilities, and the true probability of every token.

    In each row, that is among the tokens that are free or that it may copy.
    """
    from webapp.inference.shortlist import Shortlist
    from webapp.store.network import build_network

    contents = tiny_model(family=family, target_vocabulary_size=TOKENS, hidden_dim=WIDTH)
    # As in trained models, the rows have much in common and the columns differ in size.
    sizes = np.geomspace(0.1, 10, WIDTH, dtype="float32")
    table = (contents.weights["decoder.embedding/table"] + 2) * sizes
    contents.weights.update(as_stored({"decoder.embedding/table": table}))
    decoder = build_network(contents).decoder
    tokenizer = contents.manifest.tokenizer.model_copy(update={"banned_ids": banned})
    manifest = contents.manifest.model_copy(update={"tokenizer": tokenizer})
    shortlist = Shortlist(decoder, manifest, copy_only)
    graph = converted(
        lambda state, copyable: shortlist(state, copyable)._asdict(),
        state=(None, BEAMS, WIDTH),
        copyable=(None, None),
    )
    (folder / "graph").write_bytes(with_matrix_in_int4(graph, shortlist.rough_matrix))

    state = (np.random.default_rng(0).normal(0, 0.5, (ROWS, BEAMS, WIDTH)) / sizes).astype(
        "float32"
    )
    compiled = Graph(folder / "graph", threads=1)
    compiled.resize({"state": state.shape, "copyable": np.shape(copyable)})
    found = compiled(state=state, copyable=copyable)
    logits = np.array(decoder.logits(state), "float64")
    for row, spelt in zip(logits, copyable, strict=True):
        row[:, np.setdiff1d(copy_only, spelt).astype(int)] = -np.inf
    exact = np.exp(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True))
    return found["tokens"], found["probabilities"], exact


@pytest.mark.parametrize(
    ("family", "banned"), [("t5", ()), ("t5", tuple(range(0, TOKENS, 3))), ("marian", (0, 2, 2))]
)
def test_the_likeliest_tokens_are_offered_with_their_true_probability(tmp_path, family, banned):
    tokens, probabilities, exact = offered(tmp_path, family, banned)
    exact[..., banned] = 0
    best = np.argsort(-exact)[..., :BEAMS]
    assert (best[..., None] == tokens[..., None, :]).any(axis=-1).all()
    errors = np.abs(np.log(probabilities / np.take_along_axis(exact, tokens, axis=-1)))
    assert (np.diff(probabilities) <= 0).all()
    assert errors.mean() < 0.03
    assert errors.max() < 0.2


def test_with_few_tokens_allowed_no_banned_or_padding_one_has_a_chance(tmp_path):
    tokens, probabilities, _ = offered(tmp_path, "t5", tuple(range(TOKENS - 2)))
    assert set(tokens[probabilities > 0]) == {TOKENS - 2, TOKENS - 1}


def test_a_copy_only_token_is_offered_only_to_the_rows_that_spell_it(tmp_path):
    random = np.random.default_rng(0)
    copy_only = random.permutation(TOKENS)[: TOKENS - 100].tolist()
    copyable = np.full((ROWS, 32), TOKENS)
    for count, row in enumerate(copyable):
        row[:count] = random.choice(copy_only, count, replace=False)

    tokens, probabilities, exact = offered(tmp_path, "marian", (), copy_only, copyable)

    best = np.argsort(-exact)[..., :BEAMS]
    assert np.isin(best, copy_only).any()
    assert (best[..., None] == tokens[..., None, :]).any(axis=-1).all()
    expected = np.take_along_axis(np.pad(exact, ((0, 0), (0, 0), (0, 1))), tokens, axis=-1)
    assert probabilities == pytest.approx(expected, rel=0.1)


def test_a_matrix_that_the_converter_merged_with_a_factor_is_left_alone(tmp_path):
    import tensorflow as tf

    matrix = np.random.default_rng(0).normal(size=(WIDTH, WIDTH)).astype("float32")
    factors = np.linspace(1, 5, WIDTH, dtype="float32")
    product = partial(tf.matmul, b=matrix, transpose_b=True)
    graph = converted(lambda state: {"out": product(state * factors)}, state=(WIDTH, WIDTH))
    (tmp_path / "graph").write_bytes(with_matrix_in_int4(graph, matrix))
    found = Graph(tmp_path / "graph", threads=1)(state=np.eye(WIDTH, dtype="float32"))["out"]
    assert found == pytest.approx((matrix * factors).T, abs=0.1)


def test_a_row_is_clipped_only_where_that_loses_less():
    levels = np.resize(np.arange(-7, 8), 512)
    bell = np.random.default_rng(0).normal(size=512)
    whole, scales = to_int4(np.array([levels, bell, np.zeros(512)], "float32"))
    assert (whole[0] * scales[0]).tolist() == levels.tolist()
    assert 7 * scales[1] < np.abs(bell).max()
    assert not whole[2].any()
