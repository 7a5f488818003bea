import json
import subprocess
import sys
from pathlib import Path

import pytest

from model_server.cli.main import main
from model_server.speech.frames import ssml_audio_fault
from tests.support.household import ELEPHANT, LIBRARY
from tests.support.loopback import rss
from tests.support.needs import DATA

FIELDS = "id title published summary remark text tone emotion act summary_by remark_by audio skipped"


@pytest.fixture
def kikkake(monkeypatch, capsys):
    """Returns what was printed, or else the error."""

    monkeypatch.setenv("KIKKAKE_WRITERS", "rules,retrieval")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["kikkake", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr().out
        return stop.value.code if isinstance(stop.value.code, str) else printed

    return run


def test_say_prints_a_line_for_each_story_in_order(kikkake, tmp_path):
    rows = [{"id": "../a", "title": ELEPHANT, "published": "2020/01/05 09:00"}, {"id": "b", "title": "◆◆"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    printed = kikkake("say", tmp_path / "in.jsonl", "--json", "--audio", tmp_path / "out")
    told, skipped = map(json.loads, printed.splitlines())
    assert list(told) == list(skipped) == FIELDS.split()
    assert (told["id"], told["published"], told["skipped"]) == ("../a", "2020-01-05T09:00:00+09:00", None)
    assert (told["tone"], told["summary_by"], told["remark_by"]) == ("glad", "rules", "retrieval")
    assert Path(told["audio"]).parent == tmp_path / "out"
    assert ssml_audio_fault(Path(told["audio"]).read_bytes()) is None
    assert (skipped["text"], skipped["skipped"]) == (None, "the title has no words")


def test_say_takes_a_sample_until_there_is_a_feed(kikkake, publisher):
    assert "サンプル" in kikkake("say")
    publisher.pages["/feed"] = rss(LIBRARY)
    url = f"{publisher.url}/feed"
    assert kikkake("feeds", "add", url).startswith("Added")
    assert kikkake("feeds", "add", url).startswith("Already")
    assert kikkake("feeds", "list") == f"1\t-\tja\t{url}\tnot polled yet\n"
    assert kikkake("say").startswith("若葉市")
    publisher.pages.clear()
    assert "your feeds are failing" in kikkake("say")
    kikkake("feeds", "remove", url)
    assert kikkake("feeds", "list").startswith("No feeds")


def test_a_preset_shows_its_terms(kikkake):
    assert "personal use" in kikkake("feeds", "add", "NHK")
    assert kikkake("feeds", "remove", "nhk").startswith("Removed")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["say", "missing.xml"], "No such file"),
        (["say", "--lang", "fr"], "not supported"),
        (["say", "--writers", "rules,oracle"], "oracle"),
        (["feeds", "add", "nhkk"], "preset"),
        (["feeds", "add", "nhk", "--timezone", "Tokyo"], "time zone"),
        (["feeds", "remove", "nhk"], "not one of your feeds"),
        (["train", "--system", "best"], "separate-mmi"),
        (["train", "missing.csv"], "No such file"),
        (["notify"], "KIKKAKE_ALEXA_CLIENT_ID"),
        (["announce"], "KIKKAKE_HA_URL"),
        (["alexa", "package", "out", "--host", "server"], "KIKKAKE_PUBLIC_URL"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(kikkake, arguments, cause):
    (line,) = kikkake(*arguments).splitlines()
    assert line.startswith("kikkake: ")
    assert cause in line


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("KIKKAKE_FRESH_HOUR=3", "KIKKAKE_FRESH_HOUR is not a setting"),
        ("KIKKAKE_PUBLIC_URL=news.example.com", "KIKKAKE_PUBLIC_URL"),
        ("KIKKAKE_NOTIFY_AT=7:00", "needs KIKKAKE_ALEXA_CLIENT_ID"),
        ("KIKKAKE_TIMEZONE=Tokyo", "KIKKAKE_TIMEZONE"),
    ],
)
def test_a_wrong_setting_is_named(kikkake, own_home, content, cause):
    own_home.mkdir()
    (own_home / "settings.env").write_text(content)
    assert cause in kikkake("token")


def test_the_token_is_made_once_and_kept_private(kikkake, own_home):
    assert kikkake("token") == kikkake("token")
    assert (own_home / "token").stat().st_mode & 0o077 == 0


def test_read_prints_a_line_for_each_line():
    printed = subprocess.check_output(
        [sys.executable, "-m", "model_server", "read"], input="\ufeff3-2\r\n\n雨".encode()
    )
    assert printed.decode() == "サンタイニ\n\nアメ\n"


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "model_server", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not {line.split("|")[-1].strip() for line in imports.splitlines()} & {"torch", "spacy", "faiss", "numpy"}


def test_the_benchmark_gives_a_ratio(kikkake):
    figures = json.loads(kikkake("bench", "--count", 2))
    assert figures["stories"] == 1
    assert figures["ratio of the totals"] > 0


def test_a_blind_sheet_hides_the_system_and_is_tallied(kikkake, tmp_path):
    sheet, grades = tmp_path / "sheet.jsonl", tmp_path / "grades.jsonl"
    kikkake("evaluate", DATA / "traps.jsonl", "--sheet", sheet, "--size", 6)
    lines = [json.loads(line) for line in sheet.read_text().splitlines()]
    assert "kikkake" not in sheet.read_text()
    grades.write_text("\n".join(json.dumps({"n": one["n"], "naturalness": 3, "faults": ["stray"]}) for one in lines))
    systems = json.loads(kikkake("evaluate", "--sheet", sheet, "--grades", grades))
    assert sum(figures["lines"] for name, figures in systems.items() if name.startswith("kikkake")) == 6
    assert {(figures["naturalness"], figures["stray %"]) for figures in systems.values()} == {(3, 100)}
