"""Replies within a deadline. The listener's words stay in memory: they are not stored, logged or voiced."""

import logging
import traceback
from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from model_server.desk import Desk, Json
from model_server.news.clean import narrow
from model_server.replies.feelings import care_for, prepared_reply
from model_server.store.feeds import as_story
from model_server.store.tables import OpenerRow, PhraseRow, StoryRow
from model_server.vocabulary import Emotion, Reply, Tone

if TYPE_CHECKING:
    from model_server.clips import Clips
    from model_server.replies.replier import Replier

# Alexa waits about 8 s, and the skill 4.3.
DEADLINE_SECONDS = 3.0
_AT_ONCE = 4

log = logging.getLogger(__name__)


class Conversations:
    def __init__(
        self, desk: Desk, replier_for: Callable[[str], "Replier"], clips_for: Callable[[str], "Clips"]
    ) -> None:
        self._desk, self._replier_for, self._clips_for = desk, replier_for, clips_for
        self._pool = ThreadPoolExecutor(_AT_ONCE, "reply")
        self.seconds = DEADLINE_SECONDS
        # By writer.
        self.counts: Counter[str] = Counter()

    def warm(self, lang: str) -> Future[None]:
        """Loads the models, so that the first listener does not get a prepared reply."""

        def load() -> None:
            self._replier_for(lang)
            self._clips_for(lang)

        return self._pool.submit(load)

    def reply(
        self,
        listener: str,
        lang: str,
        opener_id: str,
        utterance: str,
        said: Collection[str] = (),
        emotion: str | None = None,
    ) -> Json | None:
        """None if the opener has been withdrawn. Care is given even then."""
        utterance = narrow(utterance)
        if care := care_for(lang, utterance):
            return self._describe(care, self._phrase(care.text))
        with self._desk.database.transaction() as session:
            found = session.execute(
                select(StoryRow, OpenerRow.summary).join(OpenerRow).where(OpenerRow.id == opener_id)
            ).first()
        if found is None:
            return None
        story, summary = found
        work = self._pool.submit(self._work, story, summary, utterance, said, emotion)
        try:
            return self._describe(*work.result(self.seconds))
        except TimeoutError:
            work.cancel()
        except Exception as error:  # Its message could quote the listener, so only the place is logged.
            log.error(
                "A reply failed with %s:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            )
        prepared = prepared_reply(story.lang, Tone(story.tone or Tone.NEUTRAL))
        return self._describe(prepared, self._phrase(prepared.text))

    def _work(
        self, story: StoryRow, summary: str, utterance: str, said: Collection[str], emotion: str | None
    ) -> tuple[Reply, str | None]:
        from model_server.replies.replier import Topic

        topic = Topic(as_story(story), Tone(story.tone or Tone.NEUTRAL), summary)
        reply = self._replier_for(story.lang).reply(topic, utterance, Emotion(emotion) if emotion else None, said)
        try:
            return reply, None if reply.is_private else self._clips_for(story.lang).of(
                reply.text, topic.tone, reply.emotion
            )
        except (OSError, SQLAlchemyError) as error:
            log.warning("Alexa's voice will speak a reply: %s", type(error).__name__)
            return reply, None

    def _phrase(self, text: str) -> str | None:
        try:
            with self._desk.database.transaction() as session:
                return session.scalar(select(PhraseRow.audio).filter_by(text=text))
        except SQLAlchemyError:
            return None

    def _describe(self, reply: Reply, audio: str | None) -> Json:
        self.counts[reply.by] += 1
        return {"text": reply.text, "emotion": reply.emotion, "by": reply.by, "audio_url": self._desk.audio_url(audio)}


class LocalServer:
    """What the skill calls when it runs in the server's own process."""

    def __init__(self, desk: Desk, conversations: Conversations) -> None:
        self.next_opener, self.morning, self.phrases = desk.next_opener, desk.morning, desk.phrases
        self.subscribe, self.set_dislike, self.forget = desk.subscribe, desk.set_dislike, desk.forget
        self.reply = conversations.reply
