"""The rules writer, on made-up stories."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model_server.languages.ja.conjugate import Verb
from model_server.languages.ja.days import settle_days
from model_server.languages.ja.headline.frame import quote_headline
from model_server.languages.ja.headline.retell import retell_headline
from model_server.languages.ja.hearsay import pass_on, plain_form
from model_server.languages.ja.lead.anchor import anchored
from model_server.languages.ja.lead.retell import loss, retell_lead
from model_server.languages.ja.tidy import spoken_words
from model_server.vocabulary import Tone

PUBLISHED = datetime.fromisoformat("2026-03-10T09:00:00+09:00")


@pytest.mark.parametrize(
    ("plain", "past", "negative"),
    [
        ("行く", "行った", "行かない"),
        ("選ぶ", "選んだ", "選ばない"),
        ("泳ぐ", "泳いだ", "泳がない"),
        ("買う", "買った", "買わない"),
        ("決める", "決めた", "決めない"),
        ("発表する", "発表した", "発表しない"),
        ("ある", "あった", "ない"),
    ],
)
def test_conjugation(plain, past, negative):
    assert (Verb.parse(plain).past, Verb.parse(plain).negative) == (past, negative)


def test_endings_vary_and_fit_the_word_before_them():
    told = {pass_on(statement, Tone.NEUTRAL, str(seed)) for statement in ("満開だ", "選んだ") for seed in range(60)}
    assert {"満開なんですって。", "満開みたいですね。", "満開だそうですよ。", "選んだんですって。"} <= told
    assert plain_form("見つかりませんでした。") == "見つからなかった"


@pytest.mark.parametrize(
    ("headline", "statement"),
    [
        ("青葉市、給食費を値上げへ", "青葉市が給食費を値上げする見通しだ"),
        ("住宅で火事 1人死亡 青森", "青森の住宅で火事があって、1人が亡くなった"),
        ("工場から薬品が流出か", "工場から薬品が流出した可能性がある"),
        ("森川知事 来春の知事選に立候補せず", "森川知事が来春の知事選に立候補しない"),
        ("森川知事「計画を見直す時期だ」", "森川知事が、「計画を見直す時期だ」と話した"),
        ("県が新しい橋を点検と国交省", "国交省によると、県が新しい橋を点検した"),
        ("強風の影響か 港でクレーン倒れる", "強風の影響か、港でクレーンが倒れた"),
    ],
)
def test_headline_grammar(headline, statement):
    assert retell_headline(headline, PUBLISHED) == statement


@pytest.mark.parametrize(
    "headline",
    [
        "協議決裂ならストライキ実施",
        "駅前の空き地を公園に活用 市が方針",
        "森川外相が国際会議へ",
        "地域の足と高齢化を考える",
        "知り合った客が...詐欺疑いで2人逮捕",
    ],
)
def test_a_headline_in_doubt_is_not_told_as_a_deed(headline):
    assert retell_headline(headline, PUBLISHED) is None


def test_a_quoted_headline_keeps_what_corrects_it():
    quoted = quote_headline("青葉商事が海外の工場を売却する計画と一部報道 会社側は否定 今後は?")
    assert quoted == "「青葉商事が海外の工場を売却する計画と一部報道、会社側は否定」"


def test_a_lead_loses_its_background_and_keeps_its_approximation():
    text = "原材料の価格が世界的に上がり続けていることを受けて、青葉製菓は9日、主力の菓子をおよそ8%値上げしました。"
    assert retell_lead("青葉製菓 菓子を値上げ", text, PUBLISHED)[0] == "青葉製菓は、主力の菓子をおよそ8%値上げした"


def test_a_lead_that_loses_its_matter_is_led_in_with_it():
    text = "来年度から市内の全域で始まる「給食無償化」について、青葉市長は対象を高校生にも広げる考えを示しました。"
    statement = "青葉市長は対象を高校生にも広げる考えを示した"
    assert anchored(statement, "高校生も給食無償化の対象へ", text).startswith("「給食無償化」の")
    assert loss(statement, "高校生も給食無償化の対象へ", text) > loss(text, "高校生も給食無償化の対象へ", text)


@pytest.mark.parametrize(
    ("written", "said"),
    [("あす開通する", "11日に開通する"), ("きのうの試合", "9日の試合"), ("「きょうは最高」と", "「きょうは最高」と")],
)
def test_relative_days_become_dates(written, said):
    assert settle_days(written, PUBLISHED) == said


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("米大統領", "アメリカ大統領"),
        ("米の価格", "米の価格"),
        ("力士の豪ノ海", "力士の豪ノ海"),
        ("ロバーツ監督", "ロバーツ監督"),
    ],
)
def test_a_short_country_name_is_spelled_out_only_when_it_is_one(written, said):
    assert spoken_words(written, written) == said


PARTS = st.sampled_from(
    [*"がをにでとはのへかも 、「」『』()=・?", "...", "首相", "東京", "3人", "発表", "せず", "火事", "行く", "方針"]
)


@given(st.lists(PARTS, min_size=1, max_size=10).map("".join))
def test_no_run_of_headline_words_breaks_the_rules(text):
    told = [retell_headline(text, PUBLISHED), quote_headline(text), *retell_lead(text, f"{text}しました。", PUBLISHED)]
    assert all(one is None or one.strip() for one in told)
