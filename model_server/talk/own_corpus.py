"""Turns the owner's posts and remarks into corpus stories."""

from collections.abc import Iterator, Sequence

from model_server.languages.ja.corpus import Example, StockRemark
from model_server.languages.ja.general_remarks import act_of, emotion_of
from model_server.languages.ja.tokens import tokenize
from model_server.news.pairs import Pair
from model_server.news.story import Story
from model_server.talk.tone import ToneJudge


def own_examples(pairs: Sequence[Pair], judge: ToneJudge) -> Iterator[Example]:
    for number, pair in enumerate(pairs):
        post, text = _nouns(pair.post), pair.remark.replace("{", "").replace("?", "。").replace("!", "。")
        if not post:
            continue
        # Such a remark does not say what it presupposes. It surely needs the words that it shares with its post.
        needs = tuple((word,) for word in _nouns(text) if word in post) or (tuple(post),)
        mood = judge.judge(Story("", pair.post))
        text = text if text.endswith("。") else f"{text}。"
        remark = StockRemark(text, act_of(text), emotion_of(text, mood.tone), needs, (), None)
        yield Example(f"own-{number}", pair.post, "", mood.tone, mood.topic, None, "", (remark,))


def _nouns(text: str) -> list[str]:
    nouns = (token.lemma for token in tokenize(text) if token.is_content and token.is_a("名詞") and len(token.text) > 1)
    return list(dict.fromkeys(nouns))
