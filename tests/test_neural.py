"""The shipped model, on the real encoder."""

from dataclasses import replace
from functools import partial

import pytest

from model_server.languages.ja.text import content_lemmas
from model_server.languages.reading import sample_stories
from model_server.neural import encoder as encoders
from model_server.news.story import Story
from model_server.settings import Settings
from model_server.talk.composer import Composer
from model_server.talk.ranker import RemarkRanker
from model_server.training.shipped import PLAN, train_shipped
from model_server.vocabulary import CHEERFUL, Act, Emotion, Mood, Remark, Tone
from model_server.wiring.parts import Parts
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
    composer = Composer(known, [writer, RulesWriter(known.language)])
    remarks = [composer.compose(story).remarks[0] for story in sample_stories("ja")]
    assert {remark.by for remark in remarks} == {"neural"}
    assert len({remark.text for remark in remarks}) >= len(remarks) - 1


def test_emotion_and_act_steer_it(writer):
    glad, grave = (list(writer.remarks(WIN, Mood(tone, "sports"), SUMMARY, ())) for tone in (Tone.GLAD, Tone.GRAVE))
    assert sum(one.emotion in CHEERFUL for one in glad) > sum(one.emotion in CHEERFUL for one in grave)
    assert {Act.IMPRESSION, Act.QUESTION} <= {remark.act for remark in glad}


def test_its_summaries_copy_names_and_leave_nothing_out(writer, known):
    stories = [Story(one.id, one.title) for one in known.corpus if one.summary and not one.text][::25]
    told = [(story, text) for story in stories for text in writer.summaries(story, Mood(Tone.NEUTRAL, "local"))]
    assert told
    assert all(set(content_lemmas(story.title)) <= set(content_lemmas(text)) for story, text in told)


def test_the_ranker_judges_words_and_not_writers(known):
    ranker = RemarkRanker(known)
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
    assert Parts(Settings()).speakers["ja"].composer.compose(WIN).remarks[0].by == "retrieval"
    assert "Falling back from neural to rules, retrieval" in caplog.text


def test_one_command_builds_weights_that_the_writer_loads(known, encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("model_server.training.shipped.Encoder", lambda: encoder)
    train_shipped(known, known.corpus[:60], replace(PLAN, epochs=2), tmp_path / SHIPPED.name)
    remarks = NeuralWriter(encoder, tmp_path / SHIPPED.name).remarks(WIN, Mood(Tone.GLAD, "sports"), SUMMARY, ())
    assert next(remarks).by == "neural"
