"""Answers, chit-chat and care."""

import json
import logging
from dataclasses import replace

import pytest
import torch

from model_server.languages import LANGUAGES, folder_for
from model_server.languages.corpus import load_exchanges, load_moves
from model_server.neural.batches import Example
from model_server.neural.beam import beam_search, diverse_beam_search
from model_server.neural.weights import load_model
from model_server.news.story import Story
from model_server.replies.embeddings import Embeddings
from model_server.replies.ensemble import Ensemble, generator_source, shipped_folder, sif_embedder
from model_server.replies.feelings import distress_in, pick_emotion
from model_server.replies.index import InvertedIndex
from model_server.replies.moves import MoveJudge
from model_server.replies.replier import Replier, Topic
from model_server.settings import REPLY_STAGES
from model_server.talk.linear import score
from model_server.training.dialogs import measure_dialogs
from model_server.training.rankers import fit_linear, train_rankers
from model_server.training.replies import PLAN, train_replies
from model_server.vocabulary import CHEERFUL, Emotion, Tone
from skill.prompts import command_in
from tests.support import alexa
from tests.support.household import ELEPHANT, FIRE, PUBLIC_URL
from tests.support.needs import ROOT
from tests.test_lm import OpenAiServer

BUS = Topic(
    Story(
        "1",
        "観光バスが横転 乗客けが",
        "9日午前、岡山県の市道で観光バスが横転しました。警察によりますと、乗客およそ10人がけがをしました。路面の凍結が原因とみられます。",
    ),
    Tone.GRAVE,
    "観光バスが横転したそうです。",
)
BIRTH = Topic(Story("2", ELEPHANT, source="青葉新聞"), Tone.GLAD, "青葉動物園でゾウの赤ちゃんが生まれたそうですよ。")


@pytest.fixture(scope="module")
def replier(known, encoder):
    return Replier(known, Ensemble(known, REPLY_STAGES, encoder, shipped_folder(known)))


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("それどこ？", "岡山県"),
        ("いつの話", "9日"),
        ("何人けがしたんですか", "およそ10人"),
        ("なんで", "凍結が原因とみられる"),
        ("誰が言ってるの", "警察"),
        ("もっと詳しく", "乗客"),
    ],
)
def test_a_question_is_answered_from_the_story(replier, question, words):
    assert words in replier.reply(BUS, question).text


@pytest.mark.parametrize(
    "question", ["運転手は誰ですか", "修理はいくらかかるの", "どこの病院？", "何時だったの", "雪は積もっていたんですか"]
)
def test_what_the_story_does_not_say_is_not_made_up(replier, question):
    assert "書かれていませんでした" in replier.reply(BUS, question).text


def test_more_runs_out_and_says_who_names_the_outlet(replier):
    first = replier.reply(BUS, "詳しく").text
    assert "ここまで" in replier.reply(BUS, "詳しく", said=[first]).text
    assert "青葉新聞" in replier.reply(BIRTH, "どこの情報？").text


@pytest.mark.parametrize(
    "words",
    [
        "いつか見に行きたいな",
        "誰が飼育員でも喜ぶでしょ",
        "元気な日が続きますように",
        "誰でもうれしいよね",
        "そうなんですか",
        "どう思う？",
    ],
)
def test_a_question_word_is_not_always_a_question(replier, words):
    assert replier.reply(BIRTH, words).by != "rules"


@pytest.mark.parametrize("emotion", Emotion)
def test_any_emotion_can_be_requested_but_grave_news_is_never_cheerful(replier, known, emotion):
    assert replier.reply(BIRTH, "へえ、知らなかった", emotion).emotion is emotion
    grave = replier.reply(BUS, "へえ、知らなかった", emotion)
    assert grave.emotion is (Emotion.SADNESS if emotion in CHEERFUL else emotion)
    assert not known.language.guard.is_cheerful(grave.text)


@pytest.mark.parametrize(
    ("tone", "words", "emotion"),
    [
        (Tone.GLAD, "かわいいね", Emotion.LIKE),
        (Tone.GLAD, "あまり楽しみじゃない", Emotion.OTHER),
        (Tone.GRAVE, "やったー、最高", Emotion.SADNESS),
        (Tone.BAD, "腹が立つ", Emotion.ANGER),
        (Tone.CONTESTED, "あの政党は許せない", Emotion.OTHER),
    ],
)
def test_the_emotion_follows_the_listener_where_the_story_allows(tone, words, emotion):
    assert pick_emotion("ja", tone, words, None) is emotion


@pytest.mark.parametrize(
    ("lang", "words", "need"),
    [
        ("ja", "もう死にたい", "crisis"),
        ("ja", "私の母も去年亡くなったんです", "loss"),
        ("ja", "2人も亡くなったんですね", None),
        ("en", "I can’t cope anymore", "low"),
        ("en", "my dad died last week", "loss"),
        ("en", "who died?", None),
        ("ja", "うちの母も去年亡くなったんですよね", "loss"),
        ("ja", "助けて", "danger"),
        ("ja", "値上げはもう限界だね", None),
        ("en", "the hospitals can't cope", None),
        ("en", "my son loves that team, shame they lost", None),
    ],
)
def test_distress(lang, words, need):
    assert distress_in(lang, words) == need


def test_a_reply_that_presumes_much_comes_last(replier):
    arguments = ("今日は雨が降りそうだ", BIRTH.summary, Tone.GLAD, Emotion.LIKE)
    presumes = {option.text: option.presumes for option in replier.ensemble.options(*arguments)}
    order = [presumes[reply.text] for reply in replier.ensemble.replies(*arguments) if reply.by == "retrieval"]
    assert (order[0], order[-1]) == (False, True)


def test_the_index_takes_the_rarest_word_first():
    index = InvertedIndex({1: ["猫", "雨"], 2: ["雨"], 3: ["雨", "犬"], 4: ["風"]})
    assert index.candidates(["雨", "犬", "雪"]) == [3, 1, 2]
    assert index.candidates(["雨", "犬"], most=1) == [3]


@pytest.mark.parametrize(
    ("words", "move"),
    [("火の元には気をつけないと、怖いなあ", "worry"), ("一度乗ってみたいなあ", "want"), ("ふーん", "nod")],
)
def test_a_move_is_told_from_its_wording(known, words, move):
    odds = MoveJudge(known.language.text, sif_embedder(known), load_moves("ja")).odds(words)
    assert max(odds, key=odds.get) == move


def test_diverse_beam_search_starts_in_more_ways(known):
    model = load_model(shipped_folder(known) / "generator.safetensors")
    sources = [generator_source(emotion, ["へえ"], ["そう", "です", "ね"]) for emotion in Emotion]
    plain = sum(len({one.words[0] for one in beam_search(model, [Example(s)], 30, 8)[0]}) for s in sources)
    assert sum(len({one.words[0] for one in diverse_beam_search(model, Example(s), 30)}) for s in sources) > plain


def test_both_rankers_learn_which_reply_goes_with_a_post(known):
    things = ("猫", "電車", "選挙", "野球", "地震", "料理", "音楽", "宇宙", "病院", "学校", "銀行", "旅行")
    pairs = [(f"{thing}の話ですね", f"{thing}は気になります") for thing in things] * 60
    for ranker in train_rankers(known.language, pairs, seed=0):
        posts, replies = (
            ranker.matrices([known.language.text.words_of(p[side]) for p in pairs[:12]]) for side in (0, 1)
        )
        with torch.no_grad():
            assert (ranker(posts[:, None], replies[None]).argmax(1) == torch.arange(12)).sum() >= 9


def test_the_final_ranker_learns_the_sign_of_each_feature():
    groups = [[({"good": g, "bad": b, "noise": n}, g - b + 2) for g in range(3) for b in range(3)] for n in range(9)]
    weights = fit_linear(groups)
    assert weights["good"] > 0 > weights["bad"]
    assert max(groups[0], key=lambda one: score(weights, one[0]))[1] == 4


def test_one_command_builds_models_that_reply(known, encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("model_server.training.replies.Encoder", lambda: encoder)
    moves = {one.said[0]: one.move for one in load_exchanges("ja")[::5]}
    for module in ("training.replies", "replies.ensemble"):
        monkeypatch.setattr(f"model_server.{module}.load_moves", lambda _: moves)
    train_replies(known, load_exchanges("ja")[::31], replace(PLAN, epochs=1), tmp_path)
    ensemble = Ensemble(known, set(REPLY_STAGES) - {"encoder"}, None, tmp_path)
    assert ensemble.replies("へえ", BIRTH.summary, Tone.GLAD, Emotion.LIKE)[0].emotion is Emotion.LIKE


def test_cross_validation_reports_every_stage(known, encoder, monkeypatch):
    monkeypatch.setattr("model_server.training.dialogs.Encoder", lambda: encoder)
    turns = [[("S", "ニュースです"), ("U", one.said[0]), ("S", one.reply)] for one in load_exchanges("ja")[::61]]
    dialogs = [
        {"news_url": str(n % 10), "dialog": [{"speaker": who, "text": text} for who, text in own]}
        for n, own in enumerate(turns)
    ]
    figures = measure_dialogs(known, dialogs, seed=0)
    assert {"overlap", "sif", "encoder", "ranker", "hard-ranker", "ensemble", "shipped ensemble"} < set(figures)
    assert float(figures["encoder"].split()[0]) > 10


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_shipped_vectors_are_of_todays_corpus(encoder, lang):
    embeddings = Embeddings(encoder, folder_for(lang) / "data/replies/embeddings.safetensors")
    assert all(embeddings.has(text) for one in load_exchanges(lang) for text in (*one.said, one.reply))


def test_all_shipped_weights_are_small():
    assert sum(path.stat().st_size for path in (ROOT / "model_server").rglob("*.safetensors")) < 40_000_000


def test_a_conversation_stays_on_its_story_and_does_not_repeat_itself(household):
    home = household()
    home.publish(ELEPHANT, FIRE)
    answers = [home.ask(alexa.launch())]
    for _ in range(3):
        answers.append(home.ask(alexa.says("かわいいですね", answers[-1])))
    assert len({answer["sessionAttributes"]["last"]["text"] for answer in answers}) == 4
    assert home.titles() == [FIRE]


@pytest.mark.parametrize("words", ["ストップ", "アレクサ、もうやめてください", "はい、終了", "Stop!"])
def test_stop_stops_also_when_it_lands_in_the_slot(household, words):
    home = household()
    home.publish(ELEPHANT)
    assert home.ask(alexa.says(words, home.ask(alexa.launch())))["response"]["shouldEndSession"]


@pytest.mark.parametrize(("lang", "words"), [("ja", "もう終わりですね"), ("ja", "大丈夫？"), ("en", "Oh no!")])
def test_a_reaction_is_not_a_command(lang, words):
    assert command_in(lang, words) is None


def test_care_needs_no_story_and_offers_no_more_news(household):
    answer = household().ask(alexa.says("消えてしまいたい", {}))
    assert "相談" in alexa.speech(answer)
    assert answer["response"]["shouldEndSession"]


def test_answers_are_voiced_ahead(household, monkeypatch):
    home = household(public_url=PUBLIC_URL)
    home.publish({"title": BUS.story.title, "text": BUS.story.text})
    home.keep_up()
    monkeypatch.delattr("model_server.speech.voice.render")
    assert home.parts.conversations.reply("a", "ja", home.hear()["opener_id"], "どこ？")["audio_url"]


def test_a_late_reply_gives_way_to_a_prepared_one(household):
    home = household()
    home.publish(FIRE)
    home.voice_phrases()
    home.parts.conversations.seconds = 0
    reply = home.parts.conversations.reply("a", "ja", home.hear()["opener_id"], "怖いですね")
    assert (reply["by"], bool(reply["audio_url"])) == ("prepared", True)


def test_a_withdrawn_story_is_not_talked_about(household):
    home = household()
    home.publish({"id": "1", "title": "バスの事故で3人がけが"})
    first = home.ask(alexa.launch())
    home.publish({"id": "1", "title": "バスの事故で5人がけが"})
    assert "更新された" in alexa.speech(home.ask(alexa.says("何人？", first)))


@pytest.mark.parametrize(
    ("answer", "by", "is_voiced"),
    [("ポチも喜びそうですね。", "retrieval", True), ("柴犬との散歩も、いいものですね。", "lm", False)],
)
def test_the_listeners_words_are_not_stored_logged_or_voiced(household, own_home, caplog, answer, by, is_voiced):
    caplog.set_level(logging.DEBUG, "model_server")
    household().publish(ELEPHANT)
    with OpenAiServer(answer) as server:
        home = household(writers="lm,rules,retrieval", lm="small", lm_url=server.url)
        home.parts.speakers["ja"].__dict__["replier"] = home.parts.speakers["ja"].make_replier(60)
        reply = home.parts.conversations.reply("a", "ja", home.hear()["opener_id"], "うちの柴犬のポチも散歩が好き")
    assert "柴犬" in json.dumps(server.prompts, ensure_ascii=False)
    assert (reply["by"], bool(reply["audio_url"])) == (by, is_voiced)
    assert "柴犬" not in caplog.text
    assert not any("柴犬".encode() in path.read_bytes() for path in own_home.rglob("*") if path.is_file())
