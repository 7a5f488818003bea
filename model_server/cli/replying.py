"""`reply`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from model_server.cli.common import Lang, Writers, load_parts
from model_server.errors import KikkakeError

if TYPE_CHECKING:
    from model_server.news.story import Story
    from model_server.replies.replier import Replier
    from model_server.talk.composer import Composer
    from model_server.vocabulary import Reply


def reply(
    file: Annotated[Path, typer.Argument(metavar="INPUT", help="JSON Lines of stories, each with an `utterance`.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
    lang: Lang = None,
    writers: Writers = None,
) -> None:
    """Reply to what a listener says about each story."""
    from model_server.languages.reading import read_feed

    parts = load_parts(writers=writers)
    lang, stories = read_feed(str(file), lang)
    if not any("utterance" in story.extras for story in stories):
        raise KikkakeError(f'{file}: no line has an "utterance"')
    speaker = parts.speakers[lang]
    replier = speaker.make_replier(parts.settings.lm_seconds)
    for story in stories:
        row: dict[str, Any] = {"id": story.id, "reply": None, "emotion": None, "by": None, "skipped": None}
        try:
            answer = _reply(speaker.composer, replier, story)
            row |= {"reply": answer.text, "emotion": answer.emotion, "by": answer.by}
        except KikkakeError as error:
            row["skipped"] = str(error)
        if as_json or row["reply"]:
            print(json.dumps(row, ensure_ascii=False) if as_json else row["reply"], flush=True)
        else:
            print(f"Skipped {story.id}: {row['skipped']}", file=sys.stderr)


def _reply(composer: "Composer", replier: "Replier", story: "Story") -> "Reply":
    from model_server.news.clean import narrow
    from model_server.replies.replier import Topic
    from model_server.talk.composer import Draft
    from model_server.vocabulary import Emotion, Summary
    from skill.server import MAX_UTTERANCE

    utterance, emotion = story.extras.get("utterance"), narrow(str(story.extras.get("emotion") or "")).lower()
    if story.problem:
        raise KikkakeError(story.problem)
    if not isinstance(utterance, str) or not 0 < len(utterance.strip()) <= MAX_UTTERANCE:
        raise KikkakeError(f'"utterance" must be a string of 1 to {MAX_UTTERANCE} characters')
    if emotion and emotion not in set(Emotion):
        raise KikkakeError(f'"emotion" must be one of {", ".join(Emotion)}')
    mood = composer.known.judge.judge(story)
    summary = Draft(composer, story).summary(mood)
    topic = Topic(story, mood.tone, summary.text if isinstance(summary, Summary) else story.title)
    return replier.reply(topic, narrow(utterance), Emotion(emotion) if emotion else None)
