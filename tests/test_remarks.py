"""Tone, retrieval and the corpus."""

from dataclasses import replace

import numpy as np
import pytest

from model_server.errors import KikkakeError
from model_server.languages.ja.guard import is_cheerful
from model_server.languages.ja.presupposing import grounds_of
from model_server.languages.ja.text import lemmas
from model_server.languages.protocol import language_for
from model_server.languages.vectors import WordVectors
from model_server.news.story import Story
from model_server.talk.composer import Opener
from model_server.training.corpus_check import check_corpus
from model_server.training.overlap import bleu, distinct, rouge
from model_server.vocabulary import CHEERFUL, Act, Emotion, StockRemark, Tone
from model_server.writers.sif import Sif


@pytest.mark.parametrize(
    "title",
    [
        "金メダリストの青葉花子さんが死去",
        "動物園の人気者のパンダが死ぬ",
        "優勝パレードで観客が転落し重体",
        "花火大会の帰りの親子がはねられ死亡",
        "震災から10年 追悼のコンサート開催",
    ],
)
def test_glad_words_in_a_grave_story_bring_no_cheer(composer, title):
    opener = composer.compose(Story("1", title), remarks=10)
    assert opener.mood.tone is Tone.GRAVE
    assert opener.remarks
    assert not any(remark.emotion in CHEERFUL or is_cheerful(remark.text) for remark in opener.remarks)


def test_a_grave_story_with_a_good_end_is_not_grieved(composer):
    remarks = composer.compose(Story("1", "解放された人質5人が帰国し家族と再会"), remarks=30).remarks
    assert remarks
    assert not any("胸が" in remark.text or "言葉を失" in remark.text for remark in remarks)


def test_glad_news_gets_a_cheerful_remark(composer):
    assert composer.compose(Story("1", "白浜高校が県大会で初優勝")).remarks[0].emotion in CHEERFUL


@pytest.mark.parametrize(
    ("title", "reason"),
    [
        ("中学生が自殺 市教委が調査", "sensitive"),
        ("【PR】今だけ半額のお得な保険", "not a news"),
        ("Mayor quits", "Japanese"),
    ],
)
def test_what_is_skipped_by_default(composer, title, reason):
    assert reason in composer.compose(Story("1", title)).reason


def test_a_sensitive_story_that_is_allowed_is_told_soberly(composer):
    opener = replace(composer, tell_sensitive=True).compose(Story("1", "虐待の疑いで父親を逮捕"))
    assert isinstance(opener, Opener)
    assert opener.mood.tone is Tone.GRAVE


def test_a_remark_needs_the_story_to_say_what_it_presupposes():
    remark = StockRemark(
        "{1}は迫力がありますね。", Act.IMPRESSION, Emotion.OTHER, (("山車", "みこし"),), ("中止",), "past"
    )

    def fit(title, summary):
        grounds = grounds_of(Story("1", title), summary)
        return (matches := grounds.matches(remark)) and grounds.fill(remark, matches)

    assert fit("山車が巡行", "山車が町を巡ったそうです。") == "山車は迫力がありますね。"
    assert not fit("行列が巡行", "行列が町を巡ったそうです。")
    assert not fit("山車が巡行 花火は中止", "山車が町を巡ったそうです。")
    assert not fit("山車が巡行へ", "山車が町を巡る予定だそうです。")


def test_sif_follows_the_paper(tmp_path):
    (tmp_path / "v.txt").write_text("\ufeff3 3\r\n猫 1 0 1\r\n犬 0 1 1\r\n雨 1 1 0\r\n")
    vectors = WordVectors.from_file(tmp_path / "v.txt")
    texts = ["猫", "猫、犬", "猫、雨"]
    weighted = {word: 0.001 / (0.001 + n / 5) * vectors.get(word) for word, n in (("猫", 3), ("犬", 1), ("雨", 1))}
    means = np.array([np.mean([weighted[word] for word in text.split("、")], axis=0) for text in texts])
    common = np.linalg.svd(means)[2][0]
    expected = means[1] - common * (means[1] @ common)
    sif = Sif(texts, vectors, lemmas)
    assert sif.embed("犬、猫") == pytest.approx(expected / np.linalg.norm(expected), abs=1e-4)
    assert next(iter(sif.nearest("犬", 3))) == 1


def test_ragged_vectors_are_refused(tmp_path):
    (tmp_path / "v.txt").write_text("猫 1 0 1\n犬 0 1\n")
    with pytest.raises(KikkakeError, match="same count"):
        WordVectors.from_file(tmp_path / "v.txt")


@pytest.mark.parametrize(
    ("lang", "stories", "remarks", "exchanges"), [("ja", 3000, 9000, 3000), ("en", 1000, 2000, 1000)]
)
def test_the_corpus_is_sound(lang, stories, remarks, exchanges):
    figures = check_corpus(language_for(lang))
    assert figures["faults"] == []
    assert figures["stories"] >= stories
    assert figures["remarks"] >= remarks
    assert figures["exchanges"] >= exchanges


def test_the_corpus_check_would_notice(known, monkeypatch):
    monkeypatch.setattr("model_server.training.corpus_check.load_corpus", lambda _: [known.corpus[0]] * 2)
    faults = " ".join(check_corpus(known.language)["faults"])
    assert all(fault in faults for fault in ("used twice", "nearly the title", "too few", "repeats"))


def test_the_papers_measures():
    assert rouge(["猫 犬 雨 風"], ["猫 犬 風 雪"]) == {"ROUGE-1": 75.0, "ROUGE-2": 33.3, "ROUGE-L": 75.0}
    assert bleu(["猫 犬 雨 風"], ["猫 犬 雨 風 雪"]) == 77.9
    assert distinct(["猫 犬", "猫 犬", "猫 雨"]) == {"D-1": 50.0, "D-2": 66.7, "D-S": 66.7}
