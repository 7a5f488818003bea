import pytest

from model_server.languages.ja.alerts import alert_in, lifts
from model_server.news.clean import clean_title
from model_server.vocabulary import Alert
from tests.support.household import ELEPHANT

WARNING = "高知県に津波警報 ただちに避難を"


def test_a_warning_comes_first_with_place_and_time_and_no_small_talk(household, clock):
    home = household()
    home.publish(ELEPHANT, WARNING)
    opener = home.hear()
    assert opener["remark"] == ""
    assert "10日午前6時50分" in opener["text"]
    assert "高知県" in opener["text"]
    clock.advance(minutes=61)
    assert home.titles("late") == [ELEPHANT]


def test_a_warning_gives_way_to_its_lifting(household, clock):
    home = household()
    home.publish(WARNING)
    issued = clock()
    clock.advance(minutes=20)
    home.publish("高知県の津波警報を解除", {"title": WARNING, "published": issued})
    assert home.titles() == ["高知県の津波警報を解除"]


def test_a_warning_that_is_edited_or_issued_again_is_told_again(household, clock):
    home = household()
    steps = [
        ("1", "高知県に津波注意報", 70),
        ("1", WARNING, 10),
        ("2", "高知県の津波警報を解除", 10),
        ("3", WARNING, 0),
    ]
    for key, title, minutes in steps:
        home.publish({"id": key, "title": title})
        assert home.titles() == [title]
        clock.advance(minutes=minutes)


@pytest.mark.parametrize(
    ("title", "alert"),
    [
        ("【土砂災害警戒情報】静岡県に発表", Alert.WARNING),
        ("秋田県に大雨特別警報 すでに災害発生の可能性", Alert.WARNING),
        ("千葉県の津波警報は解除されていません", Alert.WARNING),
        ("千葉県の津波警報を解除", Alert.LIFTED),
        ("九州で特別警報を発表の可能性", None),
        ("津波警報を想定して訓練", None),
    ],
)
def test_what_counts_as_a_warning(title, alert):
    assert alert_in(clean_title(title)[0]) is alert


@pytest.mark.parametrize(
    ("warning", "lifting", "ends"),
    [
        ("熊本県に大雨特別警報", "熊本県の暴風警報を解除", False),
        ("高知県に大津波警報", "津波注意報を解除", False),
        ("高知県に津波警報", "南の島々の津波警報を解除", False),
        ("高知県と徳島県に津波警報", "徳島県の津波警報を解除", False),
        ("高知県に大津波警報", "津波警報・注意報をすべて解除", True),
        ("高知県に津波警報", "津波警報を解除", True),
    ],
)
def test_only_its_own_lifting_ends_a_warning(warning, lifting, ends):
    assert lifts(lifting, warning) == ends
