"""Utterance -> Reply: care first, then an answer, and else chit-chat that the guard passes."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from model_server.news.story import Story
from model_server.replies.answers import answer, decline
from model_server.replies.ensemble import Ensemble
from model_server.replies.feelings import care_for, pick_emotion, prepared_reply
from model_server.talk.knowledge import Knowledge
from model_server.vocabulary import Emotion, Question, Reply, Tone
from model_server.writers.lm import LmWriter
from skill.ssml import run_together

_EXAMPLES_SHOWN = 3


@dataclass(frozen=True)
class Topic:
    """The story under discussion."""

    story: Story
    tone: Tone
    summary: str


@dataclass(frozen=True)
class Replier:
    known: Knowledge
    ensemble: Ensemble
    lm: LmWriter | None = None

    def reply(self, topic: Topic, utterance: str, emotion: Emotion | None = None, said: Collection[str] = ()) -> Reply:
        """`said` holds our earlier replies on this story."""
        language = self.known.language
        if care := care_for(language.code, utterance):
            return care
        picked = pick_emotion(language.code, topic.tone, utterance, emotion)
        if question := language.questions.question_in(utterance):
            return self._answer(topic, question, picked if emotion else Emotion.OTHER, said)
        for reply in self._chat(topic, utterance, picked):
            if reply.text not in said and not self._fault(topic, reply):
                return reply
        return prepared_reply(language.code, topic.tone)

    def _answer(self, topic: Topic, question: Question, emotion: Emotion, said: Collection[str]) -> Reply:
        language = self.known.language
        found = answer(language, question, topic.story, [topic.summary, *said])
        tags = language.lexicon.table("questions")["after_answer" if found else "after_unknown"]
        return Reply(
            run_together([found or decline(language, question.asked, topic.story), tags.get(emotion, "")]),
            emotion,
            "rules",
        )

    def _chat(self, topic: Topic, utterance: str, emotion: Emotion) -> Iterator[Reply]:
        ranked = self.ensemble.replies(utterance, f"{topic.story.title}\n{topic.summary}", topic.tone, emotion)
        if self.lm:
            best = {reply.text for reply in ranked[:_EXAMPLES_SHOWN]}
            examples = [exchange for exchange in self.ensemble.exchanges if exchange.reply in best]
            lemmas = self.known.language.text.content_lemmas
            theirs = set(lemmas(utterance)) - set(lemmas(topic.story.whole))
            for text in self.lm.replies(topic.summary, utterance, emotion, examples):
                yield Reply(text, emotion, self.lm.name, is_private=not theirs.isdisjoint(lemmas(text)))
        yield from ranked

    def _fault(self, topic: Topic, reply: Reply) -> str | None:
        guard = self.known.language.guard
        # The corpus may be glad of the listener's interest in bad news. A model is not trusted to keep to that.
        is_trusted = reply.by == "retrieval" or topic.tone in (Tone.NEUTRAL, Tone.GLAD)
        if not is_trusted and guard.is_cheerful(reply.text):
            return f"it is cheerful and the story is {topic.tone}"
        return guard.reply_fault(topic.story, topic.tone, reply.text, self.known.similarity)
