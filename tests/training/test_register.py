import pytest

from webapp.training.corpus import Pair
from webapp.training.register import RegisterRules

# The rules read verbs off the corpus.
CORPORA = {
    "fr": [Pair("I want to open and to close it.", "Je veux l'ouvrir et le fermer.")] * 3,
    "es": [
        *[Pair("I want to open and to close it.", "Quiero abrir y cerrar, comer y ayudar.")] * 3,
        Pair("You eat a lot.", "Comes mucho."),
        Pair("He eats a lot.", "Come mucho."),
    ],
}


@pytest.mark.parametrize(
    ("language", "source", "target", "register"),
    [
        ("fr", "Are you ready?", "Êtes-vous prêt ?", "formal"),
        ("fr", "I love you.", "Je t'aime.", "informal"),
        ("fr", "Close the door.", "Fermez la porte.", "formal"),
        ("fr", "Close the door.", "Ferme la porte.", "informal"),
        ("fr", "You never know.", "On ne sait jamais.", "unclear"),
        ("fr", "He has an appointment.", "Il a un rendez-vous.", "absent"),
        ("fr", "Did he like the tone?", "A-t-il aimé le ton ?", "absent"),
        ("es", "Are you ready?", "¿Está usted listo?", "formal"),
        ("es", "Is this your coat?", "¿Es este su abrigo?", "formal"),
        ("es", "You eat well.", "Comes bien.", "informal"),
        ("es", "I can help you.", "Puedo ayudarte.", "informal"),
        ("es", "Close the door.", "Cierre la puerta.", "formal"),
        ("es", "Close the door.", "Cierra la puerta.", "informal"),
        ("es", "Open it.", "Ábralo.", "formal"),
        ("es", "You eat well.", "Come bien.", "formal"),
        ("es", "You eat well.", "Comen bien.", "unclear"),
        ("es", "Did you help?", "¿Ayudaste?", "informal"),
        ("es", "Close the door.", "Cerrá la puerta.", "unclear"),
        ("es", "Are you ready?", "¿Estáis listos?", "unclear"),
        ("es", "This is his coat.", "Este es su abrigo.", "absent"),
    ],
)
def test_labels(language, source, target, register):
    assert RegisterRules(language, CORPORA[language]).label(Pair(source, target)) == register


@pytest.mark.parametrize(
    ("source", "informal", "formal"),
    [
        ("You eat with your son.", "Comes con tu hijo.", "Come con su hijo."),
        ("You are kind.", "Eres amable.", "Usted es amable."),
        ("I saw you.", "Te vi.", "Le vi."),
        ("I'll give it to you.", "Te lo daré.", "Se lo daré."),
        ("You eat it up.", "Te comes el pan.", "Se come el pan."),
        ("I can help you.", "Puedo ayudarte.", "Puedo ayudarle."),
        ("You ate your bread.", "Comiste tu pan.", "Comió su pan."),
        ("You did it.", "Lo hiciste.", "Lo hizo."),
        ("Close your door.", "Cierra tu puerta.", "Cierre su puerta."),
        ("Close it, please.", "Ciérrala, por favor.", "Ciérrela, por favor."),
        ("Don't open it.", "No lo abras.", "No lo abra."),
        ("Please tell me.", "Por favor, dime.", "Por favor, dígame."),
        ("Open it and close it.", "Ábrela y ciérrala.", None),
        ("You fight for your son.", "Peleas por tu hijo.", None),
    ],
)
def test_spanish_is_made_formal_only_where_that_is_safe(source, informal, formal):
    rules = RegisterRules(
        "es", [*CORPORA["es"], Pair("Forms.", "Come, comió, cierre, abra, ayudarle.")]
    )
    assert rules.made_formal(Pair(source, informal)) == (formal and Pair(source, formal))
