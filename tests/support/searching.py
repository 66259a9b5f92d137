from webapp.translation.rounds import Rounds, ask


def search(model, sentences, beam_size=None, formality="auto"):
    """Each sentence's hypotheses, with none of the text rules."""
    return Rounds(model.searches(formality)).run(ask(each, beam_size) for each in sentences)
