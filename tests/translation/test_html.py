import pytest

from tests.translation.doubles import Model, hypothesis, shown, translate, translator_for
from webapp.errors import EnfaceError
from webapp.translation.results import Options


def html(text, model=None, **options):
    return translate(text, model, format="html", **options)


def reordering_model():
    words = [("une", "a"), (" ", None), ("voiture", "car"), (" ", None), ("rouge", "red")]
    return Model({"a red car": [hypothesis("a red car", words)]})


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("a <b>red</b> car", "une voiture <b>rouge</b>"),
        ("a <b>red</b> <i>car</i>", "une <i>voiture</i> <b>rouge</b>"),
        ("a <i><b>red</b> car</i>", "une <i>voiture <b>rouge</b></i>"),
        ("<p><i>a red car</i></p>", "<p><i>une voiture rouge</i></p>"),
        ('a red<span id="1"></span> car', 'une voiture rouge<span id="1"></span>'),
        ("a red <u>c</u>ar", "une <u>voi</u>ture rouge"),
        ("a\n  red <!-- note -->car", "une voiture rouge<!-- note -->"),
    ],
)
def test_tags_move_with_their_words(source, target):
    assert html(source, reordering_model()) == target


@pytest.mark.parametrize(
    "frame",
    [
        "<!DOCTYPE html>\r\n<TITLE>{}</TITLE><P CLASS=a\r\n>{}",
        "<ul><li>{}<li translate=no>stay here<li>{}</ul>",
        "<table><tr><td>{}<td>{}</table>",
        "{}<br/>{}",
        "{}<script/>good day</script>{}",
        "<b>{}. {}</b>",
        "<a href='/?a=1&amp;b=2'><div>{}</div></a>{}",
        "{}<script>if (a<b) say('good day')</script><style>p {{ color: red }}</style>{}",
        "{}<pre>good <b>day</b></pre><textarea>good day</textarea>{}",
        '{} <code>good day</code> <span class="x notranslate">good <i>day</i></span> {}',
        '<div translate="no"><div>good day</div><img alt="good day"></div>{}<hr>{}',
        '<img src="red car.png" alt="{}"><input value="good day" placeholder=\'{}\'>',
        '<p>1 <a href="#" title="{}">2</a> {}</p>',
        "{} &lt;script&gt; &amp;amp; &copy; {}",
        "<b><i>{}</b> {}</i></u>",
        '<select><optgroup label="{}"><option>{}</select>',
        '<div translate="no">good day <p translate="yes">{}</p> good day</div>{}',
        '{} <b class="notranslate">good <i translate="yes">{}<u translate="no">day</u></i></b>',
        '<p translate="no"><code><b translate="yes">day</b></code><img translate=yes alt="{}"></p>',
        '{}</> {}<a href="never closed',
        '{} <a href="u"><span>https://</span><span>example.org/a</span>b</a> {}',
    ],
)
def test_all_but_the_text_is_copied(frame):
    assert html(frame.format("Red car", "Old dog")) == frame.format("Redo caro", "Oldo dogo")


def test_a_sentence_with_inline_tags_is_translated_whole():
    assert shown("<p>Click <a>he</a>re, <img> or <code>x</code> now.</p>", format="html") == [
        "Click here, X1 or X2 now."
    ]


def test_an_element_that_crosses_sentences_stays_one_element():
    assert html("One <b>came. Two</b> left.") == "Oneo <b>cameo. Twoo</b> lefto."


def test_an_attribute_inside_a_sentence_is_translated():
    assert html('see <a title="old dog">this</a> now') == 'seeo <a title="oldo dogo">thiso</a> nowo'


def test_a_link_that_no_word_came_from_is_not_left_empty():
    model = Model({"please do come": ["venez donc ici"]})
    assert "<a></a>" not in html("please <a>do</a> come", model)


def test_neither_the_model_nor_a_term_can_add_markup():
    model = Model({"old dog": ['<i>"vieux" chien']})
    assert html("old dog", model) == '&lt;i&gt;"vieux" chien'
    assert html('<img alt="old dog">', model) == '<img alt="&lt;i&gt;&quot;vieux&quot; chien">'
    assert html("<img alt=dog>", glossary={"dog": "a onload=b"}) == "<img alt=a&#32;onload&#61;b>"
    assert html("the dog", glossary={"dog": "<script>"}) == "theo &lt;script&gt;"
    assert html("<école", glossary={"école": "script src=x"}) == "<&#115;cript src=x"


def test_an_object_that_touches_a_respelt_word_is_not_lost():
    assert html("ask Jose\u0301<img> now") == "asko José<img> nowo"


def test_french_marks_cannot_be_wrapped_away_from_their_words():
    model = Model({'Say "yes"!': ["Dites « oui » !"]})
    assert html('Say "yes"!', model) == "Dites «\u00a0oui\u00a0»\u00a0!"


@pytest.mark.parametrize(
    ("source", "written", "target"),
    [("1<sup>st</sup>", "1er", "1<sup>er</sup>"), ("22<sup>nd</sup>", "22", "22<sup></sup>")],
)
def test_a_raised_ending_stays_with_its_number(source, written, target):
    model = Model({"the 1st day": [f"le {written} jour"], "the 22nd day": [f"le {written} jour"]})
    assert html(f"the {source} day", model) == f"le {target} jour"


def test_deep_nesting_is_refused_by_the_call_itself():
    translator = translator_for(Model(), max_html_depth=5)
    options = Options("en", "fr", format="html")
    with pytest.raises(EnfaceError, match="more than 5"):
        translator.stream(["<b>" * 6], options)
    unclosed = "<table>" + "<tr><td><p>a<td><b>a" * 20
    assert translator.translate([unclosed], options)[0].text == unclosed.replace(">a", ">ao")


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("<a>Home</a><a>About us</a>", ["Home", "About us"]),
        ("<a>Our terms</a>\n  <a><i></i> Help</a>", ["Our terms", "Help"]),
        ("<b>Total price</b><span>Free shipping</span>", ["Total price", "Free shipping"]),
        ("ask <b>old</b> <i>John</i> now", ["ask old John now"]),
        ("ask <a>@ana</a> <a>@bob</a> now", ["ask X1 now"]),
        ("see <span>example.org/a</span><span>Long</span> now", ["see X1 now"]),
        ("It will come\n  \n  on Monday", ["It will come on Monday"]),
        ("Good news\r\n\r\nIt came", ["Good news", "It came"]),
    ],
)
def test_sentences_end_where_a_reader_sees_them_end(text, sentences):
    assert shown(text, format="html") == sentences


def test_code_stays_in_its_parent_wherever_the_model_puts_it():
    source = "see X1 long manual today"
    words = [("X1", "X1"), (" ", None), ("voir", "see"), (" ", None), ("ce", "today"), (" ", None)]
    words += [("jour", "today"), (" ", None), ("grand", "long"), (" ", None), ("guide", "manual")]
    model = Model({source: [hypothesis(source, words)]})
    translation = html("see <a><code>x</code> long manual</a> today", model)
    assert translation.index("<a>") < translation.index("<code>") < translation.index("</a>")
