"""The API's requests with their limits, and its answers."""

from datetime import datetime
from typing import Annotated, Any, Self, TypeVar

from flask import abort, request
from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationError, WithJsonSchema, model_validator

from model_server.languages import LANGUAGES
from model_server.vocabulary import DARK, TOPICS, Emotion, Tone
from skill.server import MAX_SAID, MAX_UTTERANCE


def _one_of(*choices: str) -> tuple[Any, Any]:
    def check(value: str) -> str:
        if value not in choices:
            raise ValueError(f"choose from {', '.join(choices)}")
        return value

    return AfterValidator(check), WithJsonSchema({"type": "string", "enum": list(choices)})


def _in_our_time(moment: datetime) -> datetime:
    if not 1970 < moment.year < 3000:
        raise ValueError("the year is out of range")
    return moment


Identifier = Annotated[str, Field(min_length=1, max_length=400, pattern=r"^[^\x00]*$")]
Lang = Annotated[str, *_one_of(*LANGUAGES)]


class NewsRequest(BaseModel):
    listener: Identifier
    lang: Lang = "ja"
    topic: Annotated[str, *_one_of(*TOPICS)] | None = None
    request_id: Identifier | None = None


class ReplyRequest(BaseModel):
    listener: Identifier
    lang: Lang = "ja"
    opener_id: Identifier
    utterance: Annotated[str, Field(min_length=1, max_length=MAX_UTTERANCE)]
    said: Annotated[list[Annotated[str, Field(max_length=1000)]], Field(max_length=MAX_SAID)] = []
    emotion: Emotion | None = None


class Dislike(BaseModel):
    listener: Identifier
    what: Annotated[str, *_one_of(*TOPICS, DARK)] | None = None
    disliked: bool

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.disliked and self.what is None:
            raise ValueError("`what` is needed to dislike something")
        return self


class ListenerEvent(BaseModel):
    listener: Identifier
    at: Annotated[AwareDatetime, AfterValidator(_in_our_time)]


class SubscriptionEvent(ListenerEvent):
    subscribed: bool
    api_endpoint: Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]


class Story(BaseModel):
    title: str
    source: str
    url: str
    published: AwareDatetime


class Spoken(BaseModel):
    text: str
    audio_url: str | None


class Opener(Spoken):
    opener_id: str
    story: Story
    summary: str
    remark: str
    emotion: Emotion
    tone: Tone
    topic: str
    credit: str | None
    voice_credit: str | None


class Programme(Spoken):
    openers: list[Opener]


class Reply(Spoken):
    emotion: Emotion
    by: str


class Fault(BaseModel):
    error: str


Body = TypeVar("Body", bound=BaseModel)


def read_body(model: type[Body]) -> Body:
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError as error:
        first = error.errors()[0]
        abort(400, f"{first['loc'][0] if first['loc'] else 'body'}: {first['msg']}")
