"""`say` and `read`."""

import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from model_server.cli.common import Lang, Writers, load_parts
from model_server.errors import KikkakeError
from model_server.languages import check_language, lines_for
from model_server.news.story import MAX_TEXT, Story
from skill.ssml import run_together

if TYPE_CHECKING:
    from model_server.talk.composer import Opener, Skipped
    from model_server.wiring.parts import Parts
    from model_server.wiring.speaker import Speaker

_FIELDS = ("summary", "remark", "text", "tone", "emotion", "act", "summary_by", "remark_by", "audio", "skipped")


def say(
    source: Annotated[str | None, typer.Argument(metavar="[INPUT]", help="A feed (file or URL) or JSON Lines.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a story.")] = False,
    audio: Annotated[Path | None, typer.Option(metavar="DIR", help="Save an MP3 of each opener here.")] = None,
    lang: Lang = None,
    writers: Writers = None,
) -> None:
    """Print openers for INPUT, or for the newest story of your feeds, or for a sample."""
    from model_server.languages.reading import read_feed

    parts = load_parts(writers=writers)
    if source is None:
        lang, stories, lead_in = _own_stories(parts, lang and check_language(lang))
    else:
        zone = parts.settings.timezone if "timezone" in parts.settings.model_fields_set else None
        (lang, stories), lead_in = read_feed(source, lang, zone), ""
    speaker = parts.speakers[lang]
    if audio and not speaker.voices.engines:
        print("Only Alexa's own voice speaks this language. For MP3s, set KIKKAKE_VOICE=piper.", file=sys.stderr)
        audio = None
    if audio:
        audio.mkdir(parents=True, exist_ok=True)
    rows: Iterator[dict[str, Any]] = (
        _row(speaker, story, result, lead_in, audio) for story, result in speaker.composer.compose_all(stories)
    )
    if source is None:
        first = next((row for row in rows if not row["skipped"]), None)
        if first is None:
            raise KikkakeError("your feeds have no fresh story that can be told")
        rows = iter([first])
    for row in rows:
        if as_json:
            print(json.dumps(row, ensure_ascii=False), flush=True)
        elif row["skipped"]:
            print(f"Skipped {row['title'] or row['id']}: {row['skipped']}", file=sys.stderr)
        else:
            print(*filter(None, (row["text"], row["audio"])), sep="\n", flush=True)


def _own_stories(parts: "Parts", lang: str | None) -> tuple[str, list[Story], str]:
    """A language, its feeds' fresh stories from the newest or else its samples, and the words that lead them in."""
    from zoneinfo import ZoneInfo

    from model_server.languages.reading import sample_stories
    from model_server.news.fetch import read_stories
    from model_server.store.feeds import all_feeds, languages_in_use

    with parts.desk.database.transaction() as session:
        every, lang = all_feeds(session), lang or languages_in_use(session, parts.settings.lang)[0]
    if not every:
        return lang, sample_stories(lang), lines_for(lang).sample
    if not (feeds := [feed for feed in every if feed.lang == lang]):
        raise KikkakeError(f"you have no feed in {lang}; see `kikkake feeds list --presets`")
    stories, faults, now = [], [], parts.clock()
    for feed in feeds:
        try:
            stories += read_stories(feed.url, ZoneInfo(feed.timezone))
        except KikkakeError as error:
            faults.append(error)
    if len(faults) == len(feeds):
        raise KikkakeError(f"your feeds are failing: {faults[0]}")
    fresh = [story for story in stories if story.published and now - story.published < parts.desk.fresh]
    return lang, sorted(fresh, key=lambda story: story.published or now, reverse=True), ""


def _row(
    speaker: "Speaker", story: Story, result: "Opener | Skipped", lead_in: str, audio: Path | None
) -> dict[str, Any]:
    from model_server.talk.composer import Skipped
    from model_server.vocabulary import Emotion

    row: dict[str, Any] = {
        "id": story.id,
        "title": story.title,
        "published": story.published and story.published.isoformat(),
    }
    row |= dict.fromkeys(_FIELDS) | {"tone": result.mood and result.mood.tone}
    if isinstance(result, Skipped):
        return row | {"skipped": result.reason}
    tone, summary, remark = result.mood.tone, result.summary, next(iter(result.remarks), None)
    said, emotion = (remark.text, remark.emotion) if remark else ("", Emotion.OTHER)
    text = run_together([lead_in, summary.text, said])
    if audio:
        from model_server.speech.voice import Line

        path = audio / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.mp3"
        path.write_bytes(
            speaker.voices.record([Line(lead_in), Line(summary.text, tone), Line(said, tone, emotion)]).mp3
        )
        row["audio"] = str(path.absolute())
    row |= {"summary": summary.text, "summary_by": summary.by, "remark": said, "text": text, "emotion": emotion}
    return row | ({"act": remark.act, "remark_by": remark.by} if remark else {})


def read() -> None:
    """Print the katakana that the voice would speak, for each line of standard input."""
    from model_server.speech.open_jtalk import OpenJTalk

    voice = OpenJTalk(load_parts().models.reader.respell)
    try:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as lines:
            while line := lines.readline(MAX_TEXT + 1):
                if len(line.rstrip("\n")) > MAX_TEXT:
                    raise KikkakeError(f"a line is longer than {MAX_TEXT} characters")
                print(voice.kana(line), flush=True)
    except UnicodeDecodeError as error:
        raise KikkakeError("the input is not UTF-8") from error
