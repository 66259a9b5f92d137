import pytest

from tests.translation.doubles import shown, translate

WRAPPED = [
    "The committee met on Tuesday and decided that the old bridge over the",
    "river should be closed to traffic until the repairs are finished and",
    "the engineers have signed their report.",
]


@pytest.mark.parametrize(
    "frame",
    [
        "\n\n  {}  \n\n\t{}\n",
        "{}\r\n\r\n{}\r",
        "- {}\n  * {}",
        "1. {}\n10) {}",
        "(a) {}\niv. {}",
        "> > {}\n>\n> {}",
        "## {}\n- [x] {}",
        "•\t{}\u2028\u00a0{}",
        "{}\t14\t{}",
        "| {} | {} |\n|---|:-:|",
        "{}     {}",
        "{}\n\n[guide]: https://example.org/guide\n\n{}",
        "\ufeff{}\x0c{}",
        "{}\n```python\nprint the value\n\nagain\n```\n{}",
    ],
)
def test_layout_comes_back_as_it_went_in(frame):
    assert translate(frame.format("red car", "old dog")) == frame.format("redo caro", "oldo dogo")


@pytest.mark.parametrize("line_break", ["\n", "\r\n", " \n", "\n    "])
def test_a_wrapped_paragraph_is_running_text_and_is_wrapped_again(line_break):
    text = line_break.join(WRAPPED)
    assert shown(text) == [" ".join(WRAPPED)]
    lines = translate(text).split(line_break)
    assert len(lines) == 3
    assert " ".join(lines) == translate(" ".join(WRAPPED))


def test_a_quoted_paragraph_keeps_its_quoting_on_every_line():
    text = "\n".join("> " + line for line in WRAPPED)
    assert shown(text) == [" ".join(WRAPPED)]
    assert [line[:2] for line in translate(text).split("\n")] == ["> "] * 3


def test_a_line_may_be_wrapped_before_a_name():
    lines = ["We have agreed to hold the next meeting of the whole team in", "London next year."]
    assert shown("\n".join(lines)) == [" ".join(lines)]


def test_a_word_hyphenated_at_a_line_end_is_joined():
    text = "The committee has asked for much more infor-\nmation about the bridge."
    assert "more information about" in shown(text)[0]


@pytest.mark.parametrize(
    "lines",
    [
        ["apples", "brown bread", "milk"],
        ["Dear friend", "thank you for the letter."],
        [
            "Fixed a crash when opening files from a network drive",
            "Added support for dark mode in the settings window",
        ],
        ["Subject: the budget for the new office building in the north", "Status: open"],
        ["a warm coat for the long walk up the hill", "two bottles of water for the way back"],
    ],
)
def test_lines_that_their_writer_ended_stay_apart(lines):
    assert shown("\n".join(lines)) == lines


def test_a_heading_in_capitals_is_not_the_start_of_the_paragraph_below():
    heading = "NOTICE TO ALL RESIDENTS ABOUT THE CLOSURE OF THE OLD RIVER BRIDGE"
    assert shown("\n".join([heading, *WRAPPED]))[1:] == [" ".join(WRAPPED)]


def test_a_run_of_spaces_is_not_collapsed():
    assert translate("the red  car stops.  It waits.") == "theo redo  caro stopso.  Ito waitso."


def test_a_no_break_space_is_read_as_a_space_and_kept_between_unchanged_neighbours():
    assert shown("the\u00a0pump draws 5\u00a0mW") == ["the pump draws 5 mW"]
    assert translate("the\u00a0pump draws 5\u00a0mW") == "theo pumpo drawso 5\u00a0mW"
