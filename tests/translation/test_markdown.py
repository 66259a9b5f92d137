import pytest

from tests.translation.doubles import shown, translate
from tests.translation.test_html import reordering_model


@pytest.mark.parametrize(
    "frame",
    ["**{}**", "*{}*", "_{}_", "***{}***", "~~{}~~", "[{}](/a_(b))", "![{}](a.png)", "<0>{}</0>"],
)
def test_marks_move_with_their_words(frame):
    source = f"a {frame.format('red')} car"
    assert translate(source, reordering_model()) == f"une voiture {frame.format('rouge')}"


def test_marks_nest():
    assert translate("see **the [old](u) dog** now") == "seeo **theo [oldo](u) dogo** nowo"


def test_marks_inside_code_and_names_are_not_marks():
    assert shown("use `a *b* c` or __init__ or my_old_dog now") == ["use X1 or X2 or X3 now"]
