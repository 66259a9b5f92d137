import pytest

from tests.translation.doubles import Model, translate

SOURCE = "We are 7 thousand million people."


@pytest.mark.parametrize("amount", ["7 000 millions", "7 milliards", "7 mille millions"])
@pytest.mark.parametrize("wrong", ["7 millions", "7 Billard", "7 billions", "7 000 milliards"])
def test_the_hypothesis_with_the_same_amount_is_chosen(amount, wrong):
    answers = [f"Nous sommes {each} de personnes." for each in (wrong, amount)]
    assert translate(SOURCE, Model({SOURCE: answers})) == answers[1]


def test_two_numbers_may_share_their_word():
    source = "It costs 2 million or 3 million."
    model = Model({source: ["Cela coûte 2 ou 3 millions."]})
    assert translate(source, model) == "Cela coûte 2 ou 3 millions."
    assert model.seen == [source]


def test_zeros_are_refused_without_the_word():
    source = "We are 7 happy people."
    answers = ["Nous sommes 7 000 personnes heureuses.", "Nous sommes 7 personnes heureuses."]
    assert translate(source, Model({source: answers})) == answers[1]
