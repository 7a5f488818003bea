"""The shipped model, on the real encoder."""

from dataclasses import replace
from functools import partial

import pytest

from model_server.languages.samples import sample_stories
from model_server.neural import encoder as encoders
from model_server.news.story import Story
from model_server.settings import Settings
from model_server.talk.composer import Composer
from model_server.talk.ranker import Ranker
from model_server.training.shipped import PLAN, train_shipped
from model_server.vocabulary import CHEERFUL, Act, Emotion, Mood, Remark, Tone
from model_server.wiring import Parts
from model_server.writers.neural import SHIPPED, NeuralWriter
from model_server.writers.rules import RulesWriter

WIN = Story("1", "白浜高校が県大会で初優勝")
SUMMARY = "白浜高校が県大会で初優勝したそうですよ。"


@pytest.fixture(scope="module")
def writer(encoder):
    return NeuralWriter(encoder, SHIPPED)


def test_the_weights_are_small():
    assert SHIPPED.stat().st_size <= 20_000_000


def test_its_remarks_pass_the_guard_and_differ_by_story(writer, known):
    composer = Composer(known.judge, [writer, RulesWriter()], known.similarity)
    remarks = [composer.compose(story).remarks[0] for story in sample_stories("ja")]
    assert {remark.by for remark in remarks} == {"neural"}
    assert len({remark.text for remark in remarks}) >= len(remarks) - 1


def test_emotion_and_act_steer_it(writer):
    glad, grave = (list(writer.remarks(WIN, Mood(tone, "sports"), SUMMARY, ())) for tone in (Tone.GLAD, Tone.GRAVE))
    assert sum(one.emotion in CHEERFUL for one in glad) > sum(one.emotion in CHEERFUL for one in grave)
    assert {Act.IMPRESSION, Act.QUESTION} <= {remark.act for remark in glad}


def test_its_summary_copies_names_and_leaves_nothing_out(writer):
    story = Story("1", "みなと水族館がペンギンの新施設を公開")
    summaries = list(writer.summaries(story, Mood(Tone.GLAD, "animals")))
    assert summaries
    assert all("みなと水族館" in summary and "新施設" in summary for summary in summaries)


def test_the_ranker_judges_words_and_not_writers(known):
    ranker = Ranker(known.corpus, known.sif)
    apt, stray = "初めてつかんだ優勝の味は、格別でしょうね。", "優勝の気温は、店先の品ぞろえにも進むんでしょうか。"
    for names in (("neural", "retrieval"), ("retrieval", "neural")):
        rivals = [
            iter([Remark(text, Act.IMPRESSION, Emotion.OTHER, by)])
            for text, by in zip((stray, apt), names, strict=True)
        ]
        assert next(ranker.contest(rivals, WIN, Mood(Tone.GLAD, "sports"), SUMMARY, ())).text == apt


def test_it_is_on_by_default_and_falls_back_without_its_encoder(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("model_server.writers.chat.has_cuda", lambda: False)
    monkeypatch.setattr(encoders, "Encoder", partial(encoders.Encoder, str(tmp_path)))
    assert Parts(Settings()).composer.compose(WIN).remarks[0].by == "retrieval"
    assert "Falling back from neural to rules, retrieval" in caplog.text


def test_one_command_builds_weights_that_the_writer_loads(known, encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("model_server.training.shipped.Encoder", lambda: encoder)
    train_shipped(known, known.corpus[:60], replace(PLAN, epochs=2), tmp_path / SHIPPED.name)
    remarks = NeuralWriter(encoder, tmp_path / SHIPPED.name).remarks(WIN, Mood(Tone.GLAD, "sports"), SUMMARY, ())
    assert next(remarks).by == "neural"
