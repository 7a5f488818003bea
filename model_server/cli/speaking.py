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
from model_server.languages import ZONES, check_language, lines_for
from model_server.news.story import MAX_TEXT, Story

if TYPE_CHECKING:
    from model_server.talk.composer import Opener, Skipped
    from model_server.wiring import Parts

_FIELDS = ("summary", "remark", "text", "tone", "emotion", "act", "summary_by", "remark_by", "audio", "skipped")


def say(
    source: Annotated[str | None, typer.Argument(metavar="[INPUT]", help="A feed (file or URL) or JSON Lines.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a story.")] = False,
    audio: Annotated[Path | None, typer.Option(metavar="DIR", help="Save an MP3 of each opener here.")] = None,
    lang: Lang = "ja",
    writers: Writers = None,
) -> None:
    """Print openers for INPUT, or for the newest story of your feeds, or for a sample."""
    check_language(lang)
    parts = load_parts(writers=writers)
    stories, lead_in = (_read(parts, source, lang), "") if source is not None else _own_stories(parts, lang)
    if audio:
        audio.mkdir(parents=True, exist_ok=True)
    rows: Iterator[dict[str, Any]] = (
        _row(parts, story, result, lead_in, audio) for story, result in parts.composer.compose_all(stories)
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


def _read(parts: "Parts", source: str, lang: str) -> list[Story]:
    from model_server.news.fetch import read_stories

    return read_stories(
        source, parts.settings.timezone if "timezone" in parts.settings.model_fields_set else ZONES[lang]
    )


def _own_stories(parts: "Parts", lang: str) -> tuple[list[Story], str]:
    """The fresh stories of the owner's feeds, newest first, or the samples. Also the words that lead them in."""
    from zoneinfo import ZoneInfo

    from model_server.languages.samples import sample_stories
    from model_server.news.fetch import read_stories
    from model_server.store.feeds import all_feeds

    with parts.desk.database.transaction() as session:
        feeds = all_feeds(session)
    if not feeds:
        return sample_stories(lang), lines_for(lang).sample
    stories, faults, now = [], [], parts.clock()
    for feed in feeds:
        try:
            stories += read_stories(feed.url, ZoneInfo(feed.timezone))
        except KikkakeError as error:
            faults.append(error)
    if len(faults) == len(feeds):
        raise KikkakeError(f"your feeds are failing: {faults[0]}")
    fresh = [story for story in stories if story.published and now - story.published < parts.desk.fresh]
    return sorted(fresh, key=lambda story: story.published or now, reverse=True), ""


def _row(parts: "Parts", story: Story, result: "Opener | Skipped", lead_in: str, audio: Path | None) -> dict[str, Any]:
    from model_server.talk.composer import Skipped
    from model_server.vocabulary import Emotion, Tone

    row: dict[str, Any] = {
        "id": story.id,
        "title": story.title,
        "published": story.published and story.published.isoformat(),
    }
    row |= dict.fromkeys(_FIELDS) | {"tone": result.mood and result.mood.tone}
    if isinstance(result, Skipped):
        return row | {"skipped": result.reason}
    tone, summary, remark = result.mood.tone, result.summary, next(iter(result.remarks), None)
    said = remark.text if remark else ""
    text = lead_in + summary.text + said
    if audio:
        path = audio / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.mp3"
        path.write_bytes(parts.voice.render([(lead_in, Tone.NEUTRAL), (summary.text, tone), (said, tone)]))
        row["audio"] = str(path.absolute())
    row |= {"summary": summary.text, "summary_by": summary.by, "remark": said, "text": text, "emotion": Emotion.OTHER}
    return row | ({"emotion": remark.emotion, "act": remark.act, "remark_by": remark.by} if remark else {})


def read() -> None:
    """Print the katakana that the voice would speak, for each line of standard input."""
    voice = load_parts().voice
    try:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as lines:
            while line := lines.readline(MAX_TEXT + 1):
                if len(line.rstrip("\n")) > MAX_TEXT:
                    raise KikkakeError(f"a line is longer than {MAX_TEXT} characters")
                print(voice.kana(line), flush=True)
    except UnicodeDecodeError as error:
        raise KikkakeError("the input is not UTF-8") from error
