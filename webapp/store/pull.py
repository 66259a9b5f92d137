"""Turn an outside checkpoint of any known family into a model of ours."""

from dataclasses import replace

from google.protobuf.message import DecodeError
from pydantic import ValidationError

from webapp.store.folder import ModelContents
from webapp.store.hub import Checkpoint
from webapp.store.manifest import ModelError, first_problem
from webapp.store.marian import import_marian
from webapp.store.t5 import import_t5


def import_checkpoint(checkpoint: Checkpoint, pair: tuple[str, str] | None = None) -> ModelContents:
    family = checkpoint.read_json("config.json").get("model_type")
    if family not in ("t5", "marian"):
        raise ModelError(f"{checkpoint.source} is a {family} model; Enface runs t5 and marian")
    try:
        contents = (import_t5 if family == "t5" else import_marian)(checkpoint, pair)
    except KeyError as error:
        raise ModelError(f"{checkpoint.source} is incomplete: it lacks {error}") from error
    except ValidationError as error:
        raise ModelError(
            f"{checkpoint.source} has an unsupported {first_problem(error)}"
        ) from error
    except (DecodeError, RuntimeError) as error:
        raise ModelError(f"{checkpoint.source} has a damaged SentencePiece file") from error
    # A local path would say nothing to the page's users, and too much about the server.
    origin = checkpoint.name if checkpoint.folder else checkpoint.source
    card = (
        f"# {checkpoint.name}\n\nConverted from `{origin}`, with its matrices rounded to int8. "
        "Its publisher's model card gives its data, terms and limits.\n"
    )
    manifest = contents.manifest.model_copy(update={"description": origin})
    return replace(contents, manifest=manifest, card=card)
