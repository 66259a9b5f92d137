"""Imported Marian checkpoints against transformers.

Most run on generated checkpoints in the layouts of OPUS-MT. The published weights are tested only
where the hub serves them.
"""

import io
import json
import pickle

import numpy as np
import pytest
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from tests.store.comparing import our_logits
from webapp.inference.direct import DirectSearch
from webapp.store.hub import Checkpoint
from webapp.store.manifest import ModelError
from webapp.store.network import build_network
from webapp.store.pull import import_checkpoint

pytestmark = pytest.mark.reference

ENGLISH = ["the quick brown fox jumps over the lazy dog.", "we thank you for your order, Sam!"]
FRENCH = ["le renard brun saute par-dessus le chien.", "nous vous remercions, chère sœur !"]
LAYOUTS = {
    "opus-mt-en-fr": {"activation_function": "swish"},
    "opus-mt-tc-big-en-fr": {"activation_function": "relu", "sorted_pieces": True, "as_bin": True},
    "opus-mt-en-roa": {"activation_function": "swish", "targets": [">>spa<<", ">>fra<<"]},
}


def generate(folder, activation_function, sorted_pieces=False, as_bin=False, targets=()):
    import torch
    from transformers import MarianConfig, MarianMTModel

    folder.mkdir()
    pieces = ["</s>", "<unk>", *targets]
    for side, text in (("source", ENGLISH), ("target", FRENCH)):
        model = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=iter(text * 3),
            model_writer=model,
            vocab_size=45,
            hard_vocab_limit=False,
            minloglevel=2,
        )
        (folder / f"{side}.spm").write_bytes(model.getvalue())
        processor = SentencePieceProcessor(model_proto=model.getvalue())
        pieces += [processor.id_to_piece(index) for index in range(3, len(processor))]
    pieces = [*(sorted(set(pieces)) if sorted_pieces else dict.fromkeys(pieces)), "<pad>"]
    ids = {piece: index for index, piece in enumerate(pieces)}
    (folder / "vocab.json").write_text(json.dumps(ids))

    torch.manual_seed(0)
    sizes = {"layers": 2, "attention_heads": 4, "ffn_dim": 48}
    config = MarianConfig(
        **{
            f"{stack}_{key}": size
            for stack in ("encoder", "decoder")
            for key, size in sizes.items()
        },
        vocab_size=len(ids),
        d_model=32,
        activation_function=activation_function,
        scale_embedding=True,
        pad_token_id=ids["<pad>"],
        decoder_start_token_id=ids["<pad>"],
        eos_token_id=ids["</s>"],
        forced_eos_token_id=None,
    )
    model = MarianMTModel(config)
    with torch.no_grad():
        for name, tensor in model.named_parameters():
            if "embed_positions" not in name:
                tensor.normal_(float(name.endswith("norm.weight")), 0.25)
        model.final_logits_bias.normal_(0, 0.5)
        model.final_logits_bias[0, ids["</s>"]] = 2.0
        model.final_logits_bias[0, ids["<pad>"]] = 3.0
    model.save_pretrained(folder)
    if as_bin:
        (folder / "model.safetensors").unlink()
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return str(folder)


def compare(source_name, sentences, prefix="", pair=None):
    import torch
    from transformers import MarianMTModel, MarianTokenizer

    contents = import_checkpoint(Checkpoint(source_name), pair)
    theirs = MarianMTModel.from_pretrained(source_name).eval()
    their_tokenizer = MarianTokenizer.from_pretrained(source_name)
    network, tokenizer = build_network(contents), contents.tokenizer
    search = DirectSearch(network, contents.manifest)

    assert contents.manifest.pair == "en-fr"
    assert tokenizer.encode_target(FRENCH[0]) == their_tokenizer(text_target=FRENCH[0]).input_ids
    translations = []
    for sentence in sentences:
        source = tokenizer.encode_source(sentence)
        assert source == their_tokenizer(prefix + sentence).input_ids
        with torch.no_grad():
            inputs = torch.tensor([source])
            output = theirs.generate(
                inputs,
                num_beams=4,
                max_new_tokens=30,
                early_stopping=False,
                suppress_tokens=list(contents.manifest.tokenizer.banned_ids),
                renormalize_logits=True,
            )
            logits = theirs(input_ids=inputs, decoder_input_ids=output).logits[0].numpy()
        target = output[0].tolist()

        np.testing.assert_allclose(our_logits(network, source, target), logits, atol=2e-3)
        [[best, *_]] = search.search([source], limit=30)
        assert list(best.tokens) == target[1:]
        translations.append(tokenizer.decode(best.tokens))
        their_text = their_tokenizer.decode(target, skip_special_tokens=True)
        assert translations[-1].replace(" ", "") == their_text.replace(" ", "")
    return translations


@pytest.mark.parametrize("name", LAYOUTS)
def test_tokens_logits_and_beam_output_are_those_of_transformers(tmp_path, name):
    folder = generate(tmp_path / name, **LAYOUTS[name])
    several = "targets" in LAYOUTS[name]
    compare(folder, ENGLISH, *((">>fra<< ", ("en", "fr")) if several else ()))


def test_the_published_weights_where_the_hub_serves_them():
    name = "Helsinki-NLP/opus-mt-en-fr"
    try:
        Checkpoint(name).read("config.json")
    except ModelError:
        pytest.skip(f"the hub does not serve {name} here")
    assert "maison" in compare(name, ["The house is small."])[0]


def test_a_model_for_several_languages_needs_one_that_it_knows(tmp_path):
    checkpoint = Checkpoint(generate(tmp_path / "opus-mt-en-roa", **LAYOUTS["opus-mt-en-roa"]))
    with pytest.raises(ModelError, match="--pair"):
        import_checkpoint(checkpoint)
    with pytest.raises(ModelError, match=r"cannot write de \(its languages: fra, spa\)"):
        import_checkpoint(checkpoint, ("en", "de"))


def test_a_pickle_cannot_run_code(tmp_path):
    class MakesAFile:
        def __reduce__(self):
            return open, (str(tmp_path / "made"), "w")

    (tmp_path / "pytorch_model.bin").write_bytes(pickle.dumps(MakesAFile(), protocol=2))
    with pytest.raises(ModelError, match="more than plain tensors"):
        Checkpoint(str(tmp_path)).tensors()
    assert not (tmp_path / "made").exists()
