"""What the skill does with each kind of request."""

import logging
import zlib
from collections.abc import Callable

from ask_sdk_model import Response

from skill.prompts import bare, command_in
from skill.server import MAX_SAID, MAX_UTTERANCE, Silence
from skill.turn import Turn

NOTIFICATION_EVENT = "AMAZON.MessageAlert.Activated"
_CREDIT_ONE_IN = 3

log = logging.getLogger(__name__)


def tell_news(turn: Turn, topic: str | None = None) -> Response:
    opener = turn.server.next_opener(turn.listener, turn.lang, turn.request.request_id, topic)
    if isinstance(opener, Silence):
        if topic and opener is Silence.NOTHING_NEW:
            return turn.ask([], "nothing-on-topic")
        return turn.close([turn.line(opener)])
    parts = [(opener["text"], opener["audio_url"])]
    # Decided by the opener, so that a retried request says the same.
    if opener.get("credit") and zlib.crc32(opener["opener_id"].encode()) % _CREDIT_ONE_IN == 0:
        parts.append(turn.voiced(opener["credit"]))
    question = "more_sober" if opener.get("tone") == "grave" else "more"
    turn.memory["last"] = {"text": opener["text"], "audio_url": opener["audio_url"], "question": question}
    turn.memory["story"] = {"opener_id": opener["opener_id"], "topic": opener["topic"], "said": []}
    turn.show([opener])
    return turn.ask(parts, question)


def _topic(turn: Turn) -> str | None:
    slot = turn.slot("topic")
    authorities = slot.resolutions.resolutions_per_authority if slot and slot.resolutions else None
    return next((match.value.id for authority in authorities or [] for match in authority.values or []), None)


def tell_topic(turn: Turn) -> Response:
    return tell_news(turn, topic) if (topic := _topic(turn)) else turn.ask([], "nothing-on-topic")


def reply(turn: Turn) -> Response:
    slot, story = turn.slot("words"), turn.memory.get("story", {})
    words = ((slot and slot.value) or "").strip()[:MAX_UTTERANCE]
    if command := command_in(turn.lang, words):
        return INTENTS[command](turn)
    if not bare(words):
        return ask_again(turn)
    # Even with no story, the server looks for distress in the words.
    opener_id, said = (story["opener_id"], story["said"]) if story else ("none", [])
    answer = turn.server.reply(turn.listener, turn.lang, opener_id, words, said)
    if answer is None:
        return turn.ask([], "story-gone") if story else tell_news(turn)
    part = answer["text"], answer["audio_url"]
    # After care, a cheery offer of more news would be unkind.
    if answer["by"] == "care":
        return turn.close([part])
    story["said"] = [*said, answer["text"]][-MAX_SAID:]
    turn.memory["last"] = {"text": part[0], "audio_url": part[1], "question": "after_reply"}
    return turn.ask([part], "after_reply")


def _names_a_topic(turn: Turn) -> bool:
    return bool(turn.slot("topic") and turn.slot("topic").value)


def unmute(turn: Turn) -> Response:
    """With no topic, everything comes back."""
    topic = _topic(turn)
    return _dislike(turn, topic, False, "unmuted") if topic or not _names_a_topic(turn) else ask_again(turn)


def mute_topic(turn: Turn) -> Response:
    topic = _topic(turn) if _names_a_topic(turn) else turn.memory.get("story", {}).get("topic")
    return _dislike(turn, topic, True, "topic-muted") if topic else ask_again(turn)


def _dislike(turn: Turn, what: str | None, disliked: bool, line: str) -> Response:
    turn.server.set_dislike(turn.listener, what, disliked)
    return turn.ask([], line)


def tell_morning(turn: Turn) -> Response:
    programme = turn.server.morning(turn.listener, turn.lang, turn.request.request_id)
    if isinstance(programme, Silence):
        return turn.close([turn.line(programme)])
    turn.show(programme["openers"])
    return turn.close([(programme["text"], programme["audio_url"])])


def repeat(turn: Turn) -> Response:
    last = turn.memory.get("last")
    return turn.ask([(last["text"], last["audio_url"])], last["question"]) if last else tell_news(turn)


def explain(turn: Turn) -> Response:
    return turn.ask([], "help")


def ask_again(turn: Turn) -> Response:
    return turn.ask([], "fallback")


def say_goodbye(turn: Turn) -> Response:
    return turn.close([turn.line("goodbye")])


def end_session(turn: Turn) -> Response:
    if turn.request.error:
        log.error("Alexa refused a response: %s", turn.request.error.to_dict())
    return turn.stay_silent()


def change_subscription(turn: Turn) -> Response:
    events = turn.request.body.subscriptions if turn.request.body else None
    subscribed = any(event.event_name == NOTIFICATION_EVENT for event in events or [])
    turn.server.subscribe(turn.listener, subscribed, turn.api_endpoint, turn.request.timestamp)
    return turn.stay_silent()


def forget_listener(turn: Turn) -> Response:
    turn.server.forget(turn.listener, turn.request.timestamp)
    return turn.stay_silent()


Handler = Callable[[Turn], Response]

INTENTS: dict[str, Handler] = {
    "NewsIntent": tell_news,
    "TopicIntent": tell_topic,
    "MorningIntent": tell_morning,
    "ReplyIntent": reply,
    "CommentIntent": reply,
    "MuteTopicIntent": mute_topic,
    "MuteDarkIntent": lambda turn: _dislike(turn, "dark", True, "dark-muted"),
    "UnmuteDarkIntent": lambda turn: _dislike(turn, "dark", False, "unmuted"),
    "UnmuteIntent": unmute,
    "AMAZON.NextIntent": tell_news,
    "AMAZON.YesIntent": tell_news,
    "AMAZON.RepeatIntent": repeat,
    "AMAZON.HelpIntent": explain,
    "AMAZON.FallbackIntent": ask_again,
    "AMAZON.NoIntent": say_goodbye,
    "AMAZON.StopIntent": say_goodbye,
    "AMAZON.CancelIntent": say_goodbye,
    "AMAZON.NavigateHomeIntent": say_goodbye,
}

REQUESTS: dict[str, Handler] = {
    "LaunchRequest": tell_news,
    "IntentRequest": lambda turn: INTENTS.get(turn.request.intent.name, ask_again)(turn),
    "SessionEndedRequest": end_session,
    "AlexaSkillEvent.ProactiveSubscriptionChanged": change_subscription,
    "AlexaSkillEvent.SkillDisabled": forget_listener,
}
