import pytest

from tests.translation.doubles import Model, shown, translate


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Li has 3 cats. It is late.", ["Dr. Li has 3 cats.", "It is late."]),
        ("It is approx. 5 m long, e.g. a car.", ["It is approx. 5 m long, e.g. a car."]),
        ("thanks. see you soon", ["thanks.", "see you soon"]),
        ("It is ready.Please come.", ["It is ready.", "Please come."]),
        ('"Why?" he asked. Nobody knew.', ['"Why?" he asked.', "Nobody knew."]),
        ('He said, "Go home. It is late."', ["He said", "Go home.", "It is late."]),
        ("Our terms · Manage account", ["Our terms", "Manage account"]),
        (r"It failed.\n\nTry again", ["It failed.", "Try again"]),
        (r"cannot open\nthe file", ["cannot open X1 the file"]),
        ("questions&Answers", ["questions&Answers"]),
        ("(One came. Two left.)", ["One came.", "Two left."]),
        ("We won! 🎉 Dinner is ready.", ["We won!", "Dinner is ready."]),
        ("Good work 🎉 See you soon 😀", ["Good work", "See you soon"]),
        ("It is true.[1] Nobody knew.", ["It is true.", "Nobody knew."]),
        ("Run `a. B` now. Then wait.", ["Run X1 now.", "Then wait."]),
    ],
)
def test_the_model_gets_one_sentence_at_a_time(text, sentences):
    assert shown(text) == sentences


def test_a_long_sentence_is_cut_between_clauses():
    clauses = [f"the guard opens door {number}" for number in range(12)]
    model = Model(longest=70)
    text = translate(", ".join(clauses) + ".", model)
    assert text == ", ".join(f"theo guardo openso dooro {number}" for number in range(12)) + "."
    assert all(sentence.startswith("the guard") for sentence in model.seen)


def test_text_with_no_boundary_at_all_loses_no_word():
    words = [f"{a}{b}{c}" for a in "bcdfghjklm" for b in "aeiou" for c in "bcdfghjklmnprstvwxyz"]
    assert translate(" ".join(words)) == " ".join(word + "o" for word in words)


def test_more_spans_than_stand_ins_all_come_back():
    text = " and ".join(f"{{{number}}}" for number in range(40))
    assert translate(text) == text.replace("and", "ando")


def test_the_mark_at_a_cut_is_not_lost():
    model = Model({"the guard sleeps;": ["le garde dort"]}, longest=20)
    assert translate("the guard sleeps; the dog waits", model) == "le garde dort; theo dogo waitso"
