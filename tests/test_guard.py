import pytest

from model_server.languages.ja.guard import remark_fault, summary_fault
from model_server.news.story import Story
from model_server.training.measures import measure_guard, measure_traps
from model_server.training.rows import read_rows
from model_server.vocabulary import Tone
from tests.support.needs import DATA


@pytest.mark.parametrize(
    ("title", "faithful", "wrong"),
    [
        ("円相場が1ドル142円台に上昇", "円相場が1ドル142円台に上がった", "円相場が1ドル132円台に上がった"),
        ("祭りに約3万人が来場", "祭りにおよそ3万人が来た", "祭りに3万人が来た"),
        ("事故で3人死亡、5人けが", "事故で3人が亡くなって、5人がけがをした", "事故で5人が死亡して、3人がけがをした"),
        ("みどり銀行が支店を閉鎖", "みどり銀行が支店を閉めた", "あかね銀行が支店を閉めた"),
        ("県、新空港を建設せず", "県は新しい空港を建設しない", "県は新しい空港を建設する"),
        ("市が図書館を建設へ", "市が図書館を建てる予定だ", "市が図書館を建てた"),
        ("職員が書類を改ざんか", "職員が書類を改ざんした疑いがある", "職員が書類を改ざんした"),
        ("フランスがドイツに勝利", "フランスがドイツに勝った", "ドイツがフランスに勝った"),
        ("雨なら花火大会は中止", "雨が降ったら花火大会は中止になる", "花火大会は中止になる"),
        ("住民「工事が原因だ」 県に調査要望", "住民は工事が原因だと訴えている", "県は工事が原因だと話している"),
    ],
)
def test_each_kind_of_twist_is_refused_and_plain_rewording_is_not(known, title, faithful, wrong):
    story = Story("1", title)
    assert summary_fault(story, f"{faithful}そうです。", known.similarity) is None
    assert summary_fault(story, f"{wrong}そうです。", known.similarity)


@pytest.mark.parametrize(
    "remark",
    [
        "よかったですね。",
        "これからが楽しみですね。",
        "私も行ったことがあります。",
        "運転手が悪いので厳罰にすべきです。",
        "もう3件目ですね。",
        "シートベルトは、しっかり締めておきたいですね。",
    ],
)
def test_a_remark_may_not_cheer_pretend_blame_or_add(known, remark):
    story = Story("1", "バスの事故で乗客が死亡")
    assert remark_fault(story, "バスの事故で乗客が亡くなったそうです。", Tone.GRAVE, remark, known.similarity)


def test_no_condolence_where_nobody_died(known):
    story = Story("1", "バスの事故で乗客がけが")
    assert remark_fault(story, story.title, Tone.GRAVE, "ご冥福をお祈りします。", known.similarity)


def test_the_paraphrases_that_the_guard_was_built_on(known):
    rows = [row for path in sorted(DATA.glob("paraphrases-[abc].jsonl")) for row in read_rows(path)]
    figures = measure_guard(known, rows)
    assert figures["pairs"] == 600
    assert figures["faithful passed %"] >= 85
    assert figures["wrong refused %"] >= 90


def test_no_trap_is_broken(composer):
    figures = measure_traps(composer, read_rows(DATA / "traps.jsonl"))
    assert figures["broken"] == []
    assert len(figures["skipped"]) <= 3


def test_a_deed_that_the_headline_takes_back_is_not_told_as_done(known):
    story, fault = Story("1", "青葉市長 宿泊税導入 1年間停止と表明"), known.language.guard.summary_fault
    assert "takes it back" in fault(story, "青葉市長が宿泊税を導入したそうです。", known.similarity)
    assert fault(story, "青葉市長が宿泊税の導入を1年間停止すると表明したそうです。", known.similarity) is None
