import json
from dataclasses import replace

import pytest

from model_server.errors import KikkakeError
from model_server.neural.fitting import Plan
from model_server.neural.model import Shape
from model_server.news.pairs import Pair, read_pairs, split_utterance
from model_server.news.story import Story
from model_server.settings import Settings
from model_server.training.paper import PRESETS, Preset, corpus_pairs, measure_systems, train_systems
from model_server.wiring.parts import Parts
from model_server.writers.systems import SYSTEMS

PAIR = Pair("桜が満開になりました。", "桜が満開だそうです。", "きれいでしょうね。")
TINY = Preset(
    Shape(24, 48, layers=1, dropout=0, embedding_range=1),
    100,
    Plan(epochs=12, batch_size=8, learning_rate=0.02, patience=25),
)
TOWNS = [*["札幌", "仙台", "横浜", "金沢", "京都", "神戸", "広島", "高知", "福岡", "長崎", "熊本", "那覇"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json.dumps({"post": PAIR.post, "summary": PAIR.summary, "chitchat": PAIR.remark})),
        ("a.jsonl", json.dumps({"title": PAIR.post, "utterance": PAIR.remark + PAIR.summary})),
        ("a.csv", f"\ufeffPost,Summary,Remark\r\n{PAIR.post},{PAIR.summary}, {PAIR.remark}\r\n,,\r\n"),
        ("a.csv", f'post;summary;reply\n"{PAIR.post}";{PAIR.summary};{PAIR.remark}'),
        ("tgt-sep_test.tsv", f"{PAIR.summary}\t{PAIR.remark}\n"),
        ("tgt-joint_test.tsv", f"{PAIR.summary}{PAIR.remark}\n"),
    ],
)
def test_every_format_gives_the_same_pair(tmp_path, name, content):
    (tmp_path / name).write_text(content, newline="")
    (tmp_path / "src_test.tsv").write_text(f"{PAIR.post}\n")
    assert read_pairs(tmp_path / name) == [PAIR]


def test_a_tweet_id_is_no_post(tmp_path):
    (tmp_path / "tgt-sep_valid.tsv").write_text(f"{PAIR.summary}\t{PAIR.remark}\n")
    (tmp_path / "src_valid.tsv").write_text("123456789012345678\n")
    assert read_pairs(tmp_path / "tgt-sep_valid.tsv") == [replace(PAIR, post=PAIR.summary)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("post,remark\n桜,きれい,ですね".encode(), "more cells"),
        ("post,remark\n桜,きれい".encode("cp932"), "UTF-8"),
        (b"a,b\n1,2", "no rows with a remark"),
        (b'{"post": "a"}\n{', "line 2"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(KikkakeError, match=cause):
        read_pairs(tmp_path / "a.csv")


def test_a_quotation_stays_in_its_sentence():
    summary = "市長は「急ぐ。年内だ」と話したそうです。"
    assert split_utterance("市長は「急ぐ。年内だ」と話しました。", f"聞きましたか?{summary}早いですね。") == (
        summary,
        "聞きましたか?早いですね。",
    )


def test_the_paper_preset_is_table_3():
    preset = PRESETS["paper"]
    assert (preset.shape, preset.vocabulary) == (Shape(256, 512, 2, 0.2), 50_000)
    assert (preset.plan.epochs, preset.plan.batch_size, preset.plan.learning_rate) == (30, 64, 0.001)


def test_held_out_posts_are_not_trained_on():
    training, testing = ({pair.post for pair in corpus_pairs(testing=side)} for side in (False, True))
    assert len(testing) > 200
    assert not training & testing


def test_every_system_trains_is_measured_and_speaks(tmp_path):
    events = (("桜", "咲いた", "春が楽しみですね。"), ("雪", "降った", "寒くなりそうですね。"))
    pairs = [
        Pair(f"{t}で{what}が{did}。", f"{t}で{what}が{did}そうです。", said)
        for t in TOWNS
        for what, did, said in events
    ]
    train_systems(list(SYSTEMS), pairs * 4, TINY, tmp_path)
    figures = measure_systems(tmp_path, pairs)
    bleu = {name: figures[name]["chit-chat"]["BLEU"] for name in (*SYSTEMS, "constant")}
    # Joint needs longer than this to tie its remark to a post that is a whole summary away.
    assert bleu.pop("joint") >= bleu.pop("constant") > 0
    assert min(bleu.values()) > 90
    assert figures["joint"]["summary"]["ROUGE-2"] > figures["baseline-ir"]["summary"]["ROUGE-2"]

    composer = Parts(Settings(neural=tmp_path, neural_system="separate-mmi", writers="neural")).speakers["ja"].composer
    opener = composer.compose(Story("1", "京都で雪が降った。"))
    assert (opener.summary.text, opener.remarks[0].text) == ("京都で雪が降ったそうです。", "寒くなりそうですね。")


def test_replies_alone_train_only_the_baselines(tmp_path):
    pairs = [Pair(f"{number}番目の記事", "", "なるほど。") for number in range(20)]
    with pytest.raises(KikkakeError, match="only the baselines"):
        train_systems(["joint"], pairs, TINY, tmp_path)


def test_the_owners_remarks_are_retrieved_and_guarded(tmp_path):
    rows = [
        "title,remark",
        "けん玉の大会が開催,けん玉は奥が深いんですよね。",
        "けん玉の大会が開催,けん玉の大会は私も行きました。",
    ]
    (tmp_path / "own.csv").write_text("\n".join(rows))
    composer = Parts(Settings(corpus=tmp_path / "own.csv", writers="rules,retrieval")).speakers["ja"].composer
    remarks = [remark.text for remark in composer.compose(Story("1", "広島でけん玉の大会が開催"), remarks=20).remarks]
    assert "けん玉は奥が深いんですよね。" in remarks[:3]
    assert not any("私も" in remark for remark in remarks)
