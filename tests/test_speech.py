import io
import os

import pyloudnorm
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from model_server.errors import KikkakeError
from model_server.languages.ja.reading.dictionary import read_dictionary
from model_server.languages.ja.reading.reader import Reader
from model_server.speech.frames import ssml_audio_fault
from model_server.speech.mastering import FLASH_BRIEFING
from model_server.speech.open_jtalk import OpenJTalk
from model_server.speech.voice import Line, Voices
from model_server.training.measures import sound
from model_server.vocabulary import Tone

LINE = "青葉動物園で、ゾウの赤ちゃんが生まれたそうですよ。"


@pytest.fixture(scope="module")
def voice(tmp_path_factory):
    return OpenJTalk(Reader(tmp_path_factory.mktemp("home") / "none").respell)


def render(voice, *options):
    return Voices([voice]).record(*options).mp3


@pytest.mark.parametrize("tone", [Tone.GRAVE, Tone.GLAD])
def test_a_clip_meets_alexas_rules(voice, tone):
    mp3 = render(voice, [Line(LINE, tone)])
    samples, rate = soundfile.read(io.BytesIO(mp3))
    assert ssml_audio_fault(mp3) is None
    assert rate == 24_000
    assert pyloudnorm.Meter(rate).integrated_loudness(samples) == pytest.approx(-14, abs=1)
    assert abs(samples).max() < 10 ** (-2 / 20)


def test_the_frame_check_refuses_other_audio(voice):
    mp3 = render(voice, [Line(LINE, Tone.GLAD)])
    others = [b"", mp3[:-1], mp3[:20] + b"Xing" + mp3[24:], render(voice, [Line("はい。", Tone.GLAD)], FLASH_BRIEFING)]
    assert all(map(ssml_audio_fault, others))


def test_grave_news_is_spoken_more_slowly(voice):
    assert len(render(voice, [Line(LINE, Tone.GRAVE)])) > 1.1 * len(render(voice, [Line(LINE, Tone.GLAD)]))


def test_nothing_to_pronounce_is_an_error(voice):
    with pytest.raises(KikkakeError):
        render(voice, [Line("…！？", Tone.NEUTRAL)])


@pytest.mark.parametrize(
    ("text", "kana"),
    [
        ("-7度", "マイナスナナド"),
        ("$40", "ヨンジュードル"),
        ("9:15に開始", "クジジューゴフンニカイシ"),
        ("1-0で勝利", "イチタイゼロデショーリ"),
        ("4-6月期", "ヨンカラロクガツキ"),
        ("20～30%", "ニジューカラサンジュッパーセント"),
        ("M6.4の地震", "マグニチュードロクテンヨンノジシン"),
        ("風速25m/s", "フーソクニジューゴメートル"),
        ("12日(金)", "ジューニニチキンヨービ"),
        ("1日から", "ツイタチカラ"),
        ("1日に3回", "イチニチニサンカイ"),
        ("5回表", "ゴカイオモテ"),
        ("米が制裁", "アメリカガセーサイ"),
        ("米の収穫", "コメノシューカク"),
        ("金を獲得", "キンヲカクトク"),
        ("金を奪う", "カネヲウバウ"),
        ("SnowGarden", "スノーガーデン"),
        ("NHK", "エヌエイチケー"),
    ],
)
def test_readings(voice, text, kana):
    assert sound(voice.kana(text)) == sound(kana)


@given(st.text(alphabet="0129.,:/-~$%mM米金日回表aB ー◆", max_size=20) | st.text(max_size=20))
def test_any_text_has_a_reading_in_kana(voice, text):
    assert not any(character.isascii() and character.isalnum() for character in voice.kana(text))


@pytest.mark.parametrize(
    "line", ["青葉\tせいよう", "\ufeff青葉,セイヨウ\r\n", "# メモ\n\n青葉　ｾｲﾖｳ # えき", '"青葉","せいよう"']
)
def test_the_owners_dictionary_as_people_type_it(tmp_path, line):
    (tmp_path / "d").write_text(line, newline="")
    assert Reader(tmp_path / "d").respell("青葉市") == "セイヨウ市"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("青葉\tせいよう".encode("cp932"), "UTF-8"),
        ("青葉\taoba".encode(), "line 1"),
        ("青葉 あお ば".encode(), "one reading"),
    ],
)
def test_a_bad_dictionary_names_its_cause(tmp_path, content, cause):
    (tmp_path / "d").write_bytes(content)
    with pytest.raises(KikkakeError, match=cause):
        read_dictionary(tmp_path / "d")


def test_a_bad_edit_keeps_the_last_good_dictionary(tmp_path):
    (tmp_path / "d").write_text("青葉\tせいよう")
    reader = Reader(tmp_path / "d")
    (tmp_path / "d").write_text("青葉")
    os.utime(tmp_path / "d", (0, 1))
    assert reader.respell("青葉") == "セイヨウ"
