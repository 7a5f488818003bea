import pytest

from tests.support import alexa
from tests.support.household import ELEPHANT, FIRE, MATCH

RELAY = "若葉大学が駅伝で初優勝"
WARNING = "高知県に津波警報"


@pytest.fixture
def home(household):
    home = household()
    home.publish(MATCH, FIRE, RELAY, ELEPHANT)
    return home


def test_a_topic_is_muted_for_good_until_it_is_undone(home, household):
    home.ask(alexa.says("この話題はもういい", home.ask(alexa.launch())))
    assert set(household().titles()) == {FIRE, ELEPHANT}
    assert len(home.titles("another")) == 4
    home.ask(alexa.intent("UnmuteIntent"))
    assert home.titles() == [RELAY]


def test_a_muted_topic_can_still_be_asked_for(home):
    home.desk.set_dislike(alexa.USER, "sports", True)
    assert home.desk.next_opener(alexa.USER, "ja", topic="sports")["story"]["title"] == MATCH


def test_without_dark_news_a_warning_is_still_told(home):
    home.ask(alexa.intent("MuteDarkIntent"))
    home.publish(WARNING, path="/other")
    assert set(home.titles()) == {WARNING, MATCH, RELAY, ELEPHANT}
    home.ask(alexa.intent("UnmuteDarkIntent"))
    assert home.titles() == [FIRE]


def test_an_unknown_topic_undoes_no_mute(home):
    home.ask(alexa.intent("MuteDarkIntent"))
    home.ask(alexa.intent("UnmuteIntent", {"topic": {"name": "topic", "value": "盆栽"}}))
    assert FIRE not in home.titles()
