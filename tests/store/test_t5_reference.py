"""Imported T5 checkpoints against transformers, on the published weights."""

import numpy as np
import pytest

from tests.store.comparing import our_logits
from webapp.inference.direct import DirectSearch
from webapp.inference.interface import SearchOptions
from webapp.store.hub import Checkpoint
from webapp.store.manifest import ModelError
from webapp.store.network import build_network
from webapp.store.pull import import_checkpoint

pytestmark = pytest.mark.reference

SENTENCES = [
    "The house is small.",
    "When the night shift arrives, the supervisor opens the main gate, checks the lights in the "
    "yard, counts the trucks that are waiting outside and reads the notes left on the desk.",
]


@pytest.mark.parametrize("name", ["google-t5/t5-small", "google/flan-t5-small"])
def test_logits_and_greedy_output_are_those_of_transformers(name):
    import torch
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    theirs = T5ForConditionalGeneration.from_pretrained(name).eval()
    their_tokenizer = AutoTokenizer.from_pretrained(name)
    contents = import_checkpoint(Checkpoint(name))
    network = build_network(contents)
    search = DirectSearch(network, contents.manifest)
    banned = list(contents.manifest.tokenizer.banned_ids)

    for sentence in SENTENCES:
        source = contents.tokenizer.encode_source(sentence)
        assert source == their_tokenizer(f"translate English to French: {sentence}").input_ids
        with torch.no_grad():
            inputs = torch.tensor([source])
            output = theirs.generate(inputs, num_beams=1, max_new_tokens=80, suppress_tokens=banned)
            logits = theirs(input_ids=inputs, decoder_input_ids=output).logits[0].numpy()
        target = output[0].tolist()

        np.testing.assert_allclose(our_logits(network, source, target), logits, atol=2e-3)
        [[greedy]] = search.search([source], SearchOptions(beam_size=1), limit=80)
        assert list(greedy.tokens) == target[1:]


def test_a_pair_that_t5_never_learnt_is_refused():
    with pytest.raises(ModelError, match=r"not trained for en-es \(its pairs: en-de, en-fr, en-ro"):
        import_checkpoint(Checkpoint("google-t5/t5-small"), ("en", "es"))
