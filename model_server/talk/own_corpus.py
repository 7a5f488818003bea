"""Turns the owner's posts and remarks into corpus stories."""

from collections.abc import Iterator, Sequence

from model_server.languages.corpus import Example
from model_server.languages.protocol import Language
from model_server.news.pairs import Pair
from model_server.news.story import Story
from model_server.talk.tone import ToneJudge
from model_server.vocabulary import StockRemark


def own_examples(language: Language, pairs: Sequence[Pair], judge: ToneJudge) -> Iterator[Example]:
    def words(text: str) -> list[str]:
        return [word for word in dict.fromkeys(language.text.content_lemmas(text)) if len(word) > 1]

    for number, pair in enumerate(pairs):
        if not (post := words(pair.post)) or not language.text.is_own(pair.post):
            continue
        mood = judge.judge(Story("", pair.post))
        said = language.remark(language.text.close(pair.remark.replace("{", "")), mood.tone, "")
        # Such a remark does not say what it presupposes. It surely needs the words that it shares with its post.
        needs = tuple((word,) for word in words(said.text) if word in post) or (tuple(post),)
        remark = StockRemark(said.text, said.act, said.emotion, needs, (), None)
        yield Example(f"own-{number}", pair.post, "", mood.tone, mood.topic, None, "", (remark,))
