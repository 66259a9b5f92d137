from random import Random

import pytest

from webapp.inference.interface import Hypothesis
from webapp.translation.rounds import MOST_UNREAD, WINDOW, Rounds, ask, together


class Searches:
    """Finishes them in the order that `choose` picks from those that are waiting."""

    def __init__(self, choose):
        self.choose = choose
        self.waiting, self.starts = [], []
        self.is_closed = False

    def start(self, requests, *, are_retries=False):
        self.starts.append(([request.sentence for request in requests], are_retries))
        self.waiting += requests

    def next_finished(self):
        request = self.choose(self.waiting)
        self.waiting.remove(request)
        return request, [Hypothesis(request.sentence + "!", 0.0)]

    def close(self):
        self.is_closed = True


def tried(sentence, times):
    for _ in range(times):
        sentence = (yield from ask(sentence))[0].text
    return sentence


@pytest.mark.parametrize("seed", range(5))
def test_each_task_gets_its_own_answers_in_whatever_order_they_finish(seed):
    random = Random(seed)
    plans = [
        [(str(random.randrange(90)), random.randrange(4)) for _ in range(random.randrange(4))]
        for _ in range(400)
    ]
    tasks = (together([tried(*part) for part in plan]) for plan in plans)
    assert list(Rounds(Searches(random.choice)).run(tasks)) == [
        [text + "!" * times for text, times in plan] for plan in plans
    ]


def test_a_retry_starts_before_earlier_sentences_have_finished():
    searches = Searches(max)
    results = Rounds(searches).run([tried("a", 1), tried("b", 2)])
    assert next(results) == "a!"
    assert searches.starts == [(["a", "b"], False), (["b!"], True)]


def test_a_sentence_that_is_under_way_is_not_started_again():
    searches = Searches(min)
    assert list(Rounds(searches).run(tried("a", 1) for _ in range(100))) == ["a!"] * 100
    assert [sentence for sentences, _ in searches.starts for sentence in sentences] == ["a"]


@pytest.mark.parametrize(("choose", "started"), [(min, 2 * WINDOW), (max, MOST_UNREAD)])
def test_work_runs_only_so_far_ahead_and_ends_with_its_reader(choose, started):
    searches = Searches(choose)
    results = Rounds(searches).run(tried(f"{number:04}", 1) for number in range(5000))
    assert next(results) == "0000!"
    results.close()
    assert sum(len(sentences) for sentences, _ in searches.starts) == started
    assert searches.is_closed
