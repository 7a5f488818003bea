import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import update

from model_server.errors import KikkakeError
from model_server.languages.en.days import settle_days
from model_server.languages.en.headline import retell_headline
from model_server.languages.en.lead import retell_lead
from model_server.languages.en.retell import retell
from model_server.news.clean import clean_text, clean_title
from model_server.news.story import Story
from model_server.settings import Settings
from model_server.store.tables import PENDING, FeedRow, StoryRow
from model_server.talk.knowledge import knowledge
from model_server.vocabulary import CHEERFUL, Mood, Tone
from model_server.wiring.parts import Parts
from skill.prompts import prompts_for
from tests.support import alexa
from tests.support.household import ELEPHANT, PUBLIC_URL, TOKEN
from tests.support.needs import ROOT

ENGLISH = {"locale": "en-US"}
BRIDGE = Story(
    "1",
    "Harwick sues Greyfield over bridge",
    "Harwick sued Greyfield for about 40 million dollars on Monday. The council will not reopen the bridge. "
    "An engineer allegedly forged the inspection report.",
)


@pytest.fixture
def composer(own_home):
    return Parts(Settings(home=own_home, writers="rules,retrieval")).speakers["en"].composer


@pytest.mark.parametrize(
    ("headline", "statement"),
    [
        ("Mayor to resign", "the mayor is set to resign"),
        ("Two hurt in fire", "two people have been hurt in a fire"),
        ("Man arrested after child dies in crash", "a man has been arrested after a child died in a crash"),
        ("Storm kills 12 in Harwick, police say", "a storm has killed 12 people in Harwick, according to police"),
        ("Poet Ada Vell dies aged 91", "Poet Ada Vell has died at the age of 91"),
        ("Council will not close library", "the council will not close a library"),
        ("Why the bridge fell", None),
        ("Mayor To Resign After Long Row", None),
    ],
)
def test_headline_grammar(headline, statement):
    assert retell_headline(headline) == statement


def test_a_lead_is_shortened_but_keeps_its_source():
    lead = (
        "On Monday, the harbor market (built in 1920) reopened after five years, drawing long lines of shoppers "
        "from the villages along the coast and from the islands, officials said Monday."
    )
    assert retell_lead("Harbor market reopens after five years", lead)[0] == (
        "the harbor market reopened after five years, according to officials"
    )
    assert retell_lead("Harbor market reopens", "We went to see the harbor market reopen.") == []


def test_a_lead_drops_what_only_a_reader_needs_and_never_hides_a_death():
    lead = "A bridge collapsed in Harwick, Ohio, United States at about 7:30 p.m. local time."
    assert retell_lead("Bridge collapses in Harwick", lead) == ["a bridge collapsed in Harwick, Ohio"]
    assert retell_lead("Bridge collapses in Harwick, two dead", lead) == []


@pytest.mark.parametrize(
    "title", ["Their night, until it wasn't - a final that had it all", "Local boats look to keep old edge"]
)
def test_a_teaser_is_not_quoted(composer, title):
    assert not list(composer.known.language.retell(Story("1", title), Mood(Tone.NEUTRAL, "sports")))


PARTS = st.sampled_from(
    [
        "to",
        "in",
        "and",
        "as",
        "after",
        ",",
        ":",
        "-",
        "'",
        '"',
        "(",
        ")",
        ".",
        "says",
        "Mayor",
        "two",
        "dead",
        "hurt",
        "will",
        "not",
        "be",
        "resign",
        "kills",
        "fire",
        "$5",
        "UK",
    ]
)


@given(st.lists(PARTS, min_size=1, max_size=9).map(" ".join))
def test_no_run_of_headline_words_breaks_the_rules(text):
    assert all(summary.strip() for summary in retell(Story("1", text, f"{text}."), Mood(Tone.NEUTRAL, "local")))


def test_sentences_outlets_and_days():
    text = "<p>Dr. Vell of the U.S. Navy spoke today.</p><p>It was brief. She then said that…</p>"
    assert clean_text(text) == "Dr. Vell of the U.S. Navy spoke today. It was brief."
    assert clean_title("Bridge closes - Harwick Post")[0] == "Bridge closes"
    assert clean_title("Bridge closes - but not for long")[0] == "Bridge closes - but not for long"
    monday = datetime(2026, 3, 9, 12, tzinfo=UTC)
    assert settle_days("it shut last night, until tomorrow", monday) == "it shut on Sunday night, until Tuesday"


@pytest.mark.parametrize(
    ("statement", "is_true"),
    [
        ("Harwick is suing Greyfield for roughly 40 million dollars", True),
        ("the council won't reopen the bridge", True),
        ("Greyfield sued Harwick for about 40 million dollars", False),
        ("Harwick sued Greyfield for 40 million dollars", False),
        ("Harwick sued Greyfield for about 50 million dollars", False),
        ("Harwick sued Aldermoor over a bridge", False),
        ("the council will reopen the bridge", False),
        ("an engineer forged the inspection report", False),
        ("an engineer died on the bridge", False),
    ],
)
def test_the_guard(statement, is_true):
    known = knowledge("en")
    assert (
        known.language.guard.summary_fault(BRIDGE, f"I heard that {statement}.", known.similarity) is None
    ) == is_true


@pytest.mark.parametrize("title", ["Olympic champion Ada Vell dies at 30", "Three killed at victory parade"])
def test_no_cheer_at_a_death(composer, title):
    opener = composer.compose(Story("1", title), remarks=10)
    assert opener.mood.tone is Tone.GRAVE
    assert not any(
        one.emotion in CHEERFUL or composer.known.language.guard.is_cheerful(one.text) for one in opener.remarks
    )


def test_a_warning_gets_its_time_and_no_small_talk(composer):
    opener = composer.compose(
        Story("1", "Tsunami warning issued for Harwick", published=datetime(2026, 3, 9, 15, 5, tzinfo=UTC))
    )
    assert "3:05 p.m. UTC" in opener.summary.text
    assert opener.remarks == ()


def test_the_locale_picks_the_language_and_alexa_speaks_it(household):
    home = household(public_url=PUBLIC_URL)
    home.publish(ELEPHANT)
    assert "no news feed in English" in alexa.speech(home.ask(alexa.launch(**ENGLISH)))
    home.publish({"title": BRIDGE.title, "text": BRIDGE.text}, path="/en", lang="en")
    first = home.ask(alexa.intent("NewsIntent", **ENGLISH))
    assert "Greyfield" in alexa.speech(first)
    assert alexa.clips(first) == []
    assert "40 million" in alexa.speech(home.ask(alexa.says("how much", first, **ENGLISH)))
    assert "doesn't say why" in alexa.speech(home.ask(alexa.says("why did the mayor quit", first, **ENGLISH)))
    chat = home.ask(alexa.says("that sounds expensive", first, **ENGLISH))
    assert chat["sessionAttributes"]["last"]["text"].isascii()
    assert "ゾウ" in alexa.card(home.ask(alexa.launch()))


def test_english_has_every_intent_topic_and_line_that_japanese_has():
    def names(locale):
        model = json.loads((ROOT / f"interaction_models/{locale}.json").read_text())["interactionModel"][
            "languageModel"
        ]
        return [one["name"] for one in model["intents"]], [one["id"] for one in model["types"][0]["values"]]

    assert names("en-US") == names("ja-JP")
    assert prompts_for("en").keys() == prompts_for("ja").keys()


def test_today_is_the_day_in_the_feeds_zone_and_the_page_follows_the_feeds(household, clock):
    home = household()
    home.publish({"title": "Harwick reopens bridge", "text": "Harwick reopened its bridge today."}, lang="en")
    with home.desk.database.transaction() as session:
        session.execute(update(FeedRow).values(timezone="Pacific/Auckland"))
        session.execute(update(StoryRow).values(state=PENDING))
    home.prepare()
    assert clock().astimezone(UTC).strftime("%A") == "Monday"
    assert "on Tuesday" in home.desk.next_opener("a", "en")["summary"]
    assert '<html lang="en"' in home.client.get("/", headers={"Authorization": f"Bearer {TOKEN}"}).text


def test_a_podcast_needs_a_voice():
    with pytest.raises(KikkakeError, match="piper"):
        Settings(lang="en", podcast=True)
