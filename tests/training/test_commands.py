"""`train`, `evaluate` and `tune` from end to end, on a tiny model and a toy language."""

import itertools
import re

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file

from tests.support.checkpoint import write_t5_checkpoint
from tests.support.command import ENFACE, enface, enface_process
from tests.support.server import run_process
from webapp.store.folder import open_model
from webapp.training.checkpoints import Progress
from webapp.training.recipe import RECIPES, Recipe, read_recipe

NOUNS = {"cat": "chat", "dog": "chien", "fox": "renard", "one": "été", "two": "deux"}
VERBS = {"eats": "mange", "jumps": "saute", "is quick": "va vite", "is brown": "est brun"}
RECIPE = """
source = "en"
target = "fr"
base = "{base}"
prefix = "the:"
vocabulary = {{ size = 90, letters = "é" }}
decoding = {{ beam_size = 2 }}
variations = {{ no_final_stop = 0, lower_case = 0, stand_ins = 0 }}
corpora.toy = {{ weight = 1, credit = "Generated" }}

[schedule]
target_tokens = 36_000
learning_rate = 0.025
warmup_steps = 5
rows = 2
row_tokens = 48
checkpoint_steps = 100
"""


def write_pairs(path, nouns):
    sentences = itertools.product(nouns.items(), VERBS.items())
    lines = (f"The {noun[0]} {verb[0]}.\tLe {noun[1]} {verb[1]}.\n" for noun, verb in sentences)
    path.write_text("en\tfr\n" + "".join(lines), "utf-8")
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    base = write_t5_checkpoint(folder / "base")
    (folder / "toy.toml").write_text(RECIPE.format(base=base.as_posix()), "utf-8")
    write_pairs(folder / "toy.tsv", NOUNS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ENFACE_MODEL_STORE", str(folder / "store"))
        patch.setenv("ENFACE_RUNTIME", "keras")
        patch.chdir(folder)
        yield folder


def train(name, *more):
    return ["train", "toy.toml", "--data", "toy.tsv", "--name", name, *more]


@pytest.fixture(scope="module")
def trained(folder):
    return enface_process(*train("toy", "--dev", "toy.tsv"))


def test_training_reports_its_scores_and_learns_the_corpus(folder, trained):
    losses = [float(loss) for loss in re.findall(r"toy: loss ([\d.]+), chrF", trained.stderr)]
    assert losses[-1] < losses[0]

    result = enface("evaluate", "toy", "toy.tsv", "--output", "out.txt")

    bleu = re.search(r"BLEU ([\d.]+)  nrefs:1\|case:mixed", result.stdout)
    assert float(bleu[1]) > 90
    assert "Le été mange." in (folder / "out.txt").read_text("utf-8").splitlines()


def test_the_model_has_a_card_registers_and_its_bases_encoder(folder, trained):
    model = open_model(folder / "store" / "toy")
    start = open_model(folder / "runs" / "toy" / "start")

    assert "| toy | 100.0% | Generated |" in model.read().card
    assert model.manifest.supports_formality
    assert model.manifest.decoding.beam_size == 2
    assert model.tokenizer.can_write("é")
    encoder = "encoder.safetensors"
    assert model.manifest.checksums[encoder] == start.manifest.checksums[encoder]


def test_a_time_budget_stops_at_a_checkpoint(folder):
    stopped = enface(*train("brief", "--minutes", 1e-9))

    assert "Run the same command" in stopped.stdout
    assert (folder / "runs" / "brief" / "step-00000001.safetensors").exists()
    assert not (folder / "store" / "brief").exists()


def last_progress(run):
    with safe_open(max(run.glob("step-*")), "numpy") as file:
        return Progress.model_validate_json(file.metadata()["progress"])


def test_a_killed_run_goes_on_through_the_same_examples(folder, trained):
    """Not to the same weights: threads add in a varying order, and a long run magnifies that."""
    run = folder / "runs" / "broken"
    with run_process([ENFACE, *train("broken")], cwd=folder) as process:
        process.wait_for(lambda: any(run.glob("step-*")))
    assert not (folder / "store" / "broken").exists()
    (run / "draft.safetensors").write_bytes(b"half a checkpoint")

    before = last_progress(run).history

    assert enface_process(*train("broken")).returncode == 0
    whole, resumed = last_progress(folder / "runs" / "toy"), last_progress(run)
    assert resumed.history[: len(before)] == before
    assert (resumed.step, resumed.target_tokens) == (whole.step, whole.target_tokens)
    assert resumed.drawn == whole.drawn
    assert resumed.history[-1].loss < resumed.history[0].loss / 5


def test_a_resumed_run_takes_the_steps_that_an_unbroken_one_does(folder):
    few = ("--tokens", 400)
    enface(*train("paused", *few, "--minutes", 1e-9))
    enface(*train("paused", *few))
    enface(*train("unpaused", *few))

    def kernel(name):
        weights = load_file(max((folder / "runs" / name).glob("step-*")))
        return weights["decoder.0.feed_forward.contract/kernel"]

    start = open_model(folder / "runs" / "paused" / "start").read().weights
    moved = np.linalg.norm(kernel("unpaused") - start["decoder.0.feed_forward.contract/kernel"])
    assert np.linalg.norm(kernel("paused") - kernel("unpaused")) < moved / 100


def test_tuning_teaches_a_companys_own_word(folder, trained):
    own = write_pairs(folder / "own.tsv", dict.fromkeys(NOUNS, "quatre"))
    with own.open("a", encoding="utf-8") as file:
        file.write("Alone\t\nThe 猫 eats.\tLe chat mange.\n")
    with pytest.MonkeyPatch.context() as patch:
        from webapp.training import tuning

        faster = {"learning_rate": 0.04, "rows": 1, "row_tokens": 32}
        patch.setattr(tuning, "SCHEDULE", tuning.SCHEDULE.model_copy(update=faster))
        result = enface("tune", "toy", "--data", own, "--name", "ours")

    before, after = map(float, re.findall(r"chrF \w+: ([\d.]+)", result.stdout))
    assert after > before
    assert "18 pairs to train on, 2 held out" in result.stdout
    assert "1 skipped: has no fr text" in result.stdout
    assert "1 skipped: has characters that this model cannot" in result.stdout
    assert open_model(folder / "store" / "ours").manifest.description == "toy tuned on 18 pairs"


def test_copy_only_pieces_are_listed_in_training_and_freed_by_further_training(folder, monkeypatch):
    monkeypatch.setattr("webapp.training.copy_only.FEWEST_PAIRS", 20)
    recipe = (
        (folder / "toy.toml").read_text("utf-8").replace("letters", "copy_only = true, letters")
    )
    (folder / "listing.toml").write_text(recipe, "utf-8")
    enface("train", "listing.toml", "--data", "toy.tsv", "--name", "listed", "--tokens", 100)
    tokenizer = open_model(folder / "store" / "listed").tokenizer
    needed = set(tokenizer.target.encode("quatre")) & set(tokenizer.copy_only.ids)
    assert needed

    (folder / "more").mkdir()
    own = write_pairs(folder / "more" / "toy.tsv", dict.fromkeys(NOUNS, "quatre"))
    enface("tune", "listed", "--data", own, "--name", "tuned", "--minutes", 1e-9)
    further = ("--from", "listed", "--name", "further", "--tokens", 100)
    enface("train", "toy.toml", "--data", own, *further)
    for name in ("tuned", "further"):
        left = open_model(folder / "store" / name).tokenizer.copy_only.ids
        assert set(left) == set(tokenizer.copy_only.ids) - needed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "en-xx", "--data", "toy.tsv"], "no recipe en-xx"),
        (["train", "en-fr", "--data", "toy.tsv"], "--data lacks: tatoeba"),
        (["train", "toy.toml", "--data", "toy.tsv", "--name", "en-fr"], "already named en-fr"),
        (["evaluate", "absent", "toy.tsv"], "no model is named 'absent'"),
    ],
)
def test_a_wrong_command_gets_its_cause(folder, arguments, message):
    result = enface(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize("path", sorted(RECIPES.glob("*.toml")), ids=lambda path: path.stem)
def test_a_bundled_recipe_credits_every_corpus(path):
    recipe = read_recipe(path.stem)
    corpora = recipe.corpora.values() if isinstance(recipe, Recipe) else [recipe]
    assert all(corpus.credit for corpus in corpora)


@pytest.mark.reference
def test_the_jax_back_end_trains_to_the_same_loss(folder):
    (folder / "one.tsv").write_text("en\tfr\nThe cat eats.\tLe chat mange.\n")
    losses = []
    for back_end in ("jax", "tensorflow"):
        arguments = train(back_end, "--tokens", 1500, "--dev", "one.tsv")
        result = enface_process(*arguments, KERAS_BACKEND=back_end)
        assert result.returncode == 0, result.stderr
        losses.append(float(re.search(r"one: loss ([\d.]+)", result.stderr)[1]))

    assert losses[0] == pytest.approx(losses[1], rel=0.01)
