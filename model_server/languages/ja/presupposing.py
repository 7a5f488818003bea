"""What a Japanese summary lets a remark take for granted."""

from model_server.languages.grounds import Grounds
from model_server.languages.ja.lexicon import table, word_set
from model_server.languages.ja.meaning.form import statement_of
from model_server.languages.ja.meaning.polarity import is_negated
from model_server.languages.ja.meaning.tense import is_ahead
from model_server.languages.ja.tokens import Tokens, spans, tokenize
from model_server.news.story import Story


def grounds_of(story: Story, summary: str) -> Grounds:
    statement = statement_of(summary) or summary
    tokens = tokenize(statement)
    # The news is at the end of a sentence.
    heard, lateness = {}, {}
    for word, first, end in spans(tokens):
        if not is_negated(tokens, end) and not _is_part_of_name(tokens, first, end):
            for key in (word, *_classes(word)):
                heard[key], lateness[key] = word, end / len(tokens)
    # The headline's word for what the summary says in other words.
    for word, first, end in spans(title := tokenize(story.title)):
        is_said = len(word) > 1 and all(c in statement for c in word if c >= "一") and word[0] >= "一"
        if is_said and word not in heard and not is_negated(title, end) and not _is_part_of_name(title, first, end):
            heard[word], lateness[word] = word, 0.5
    written = frozenset(word for text in (story.whole, statement) for word, _, _ in spans(tokenize(text)))
    return Grounds(heard, lateness, written, "future" if is_ahead(statement) or statement.endswith("へ、") else "past")


def _classes(word: str) -> list[str]:
    return [name for name in table("names")["classes"] if word in word_set(f"names.classes.{name}")]


def _is_part_of_name(tokens: Tokens, first: int, end: int) -> bool:
    """The 経済 of 経済産業省 and the 山 of a surname say nothing about the story."""
    following = "".join(token.text for token in tokens[end : end + 2])
    is_title = following.startswith(tuple(word_set("names.office_endings")))
    is_single = end - first == 1 and len(tokens[first].text) == 1
    is_glued = any(token.is_a("名詞") for token in (*tokens[max(0, first - 1) : first], *tokens[end : end + 1]))
    return (
        is_title
        or tokens[first].is_a("名詞-固有名詞-人名")
        or (is_single and is_glued and not tokens[first].is_a("名詞-接尾"))
    )
