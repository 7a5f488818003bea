"""Small changes from the written page to speech. None changes the meaning."""

import re
import unicodedata

from model_server.languages.ja.lexicon import mentions, table, word_set, words
from model_server.languages.ja.tokens import Tokens, spans, tokenize

_ASIDE = re.compile(r"\([^()]*\)")
_FOREIGN_QUOTES = re.compile(r"[“〝\"]([^“”〝〟\"]*)[”〟\"“]")
_MARKS = re.compile(r"[※→←]")


def without_asides(text: str) -> str:
    """Drops brackets and ornaments, and writes all quotations with 「」."""
    text = _FOREIGN_QUOTES.sub(r"「\1」", _ASIDE.sub("", _ASIDE.sub("", text)))
    text = "".join(" " if unicodedata.category(c) == "So" and c != "°" else c for c in re.sub('[“”"]', "", text))
    return re.sub(" +", " ", _MARKS.sub(" ", text)).strip()


def without_spaces(text: str) -> str:
    """A report puts a space inside 大阪 此花区 and inside a person's name."""

    def join(match: re.Match[str]) -> str:
        before = tokenize(text[: match.start()])[-1]
        return "" if before.is_a("名詞-固有名詞-人名", "記号") else "の" if before.is_a("名詞-固有名詞") else "、"

    return re.sub(r"(?<=[^!-~ ]) +|(?<=[!-~]) +(?=[^!-~ ])", join, text)


def without_glosses(text: str, headline: str) -> str:
    """Of WHO=世界保健機関, keeps the half that the headline uses, or else the second."""
    while (sign := text.find("=")) >= 0:
        before, after = tokenize(text[:sign]), tokenize(text[sign + 1 :])
        if not before or not after or after[0].is_a("名詞-数") or before[-1].text == "ドル":
            text = text.replace("=", "", 1)
            continue
        short = _short_name(text[:sign], before)
        long_end = next((token.start for token in after if not token.is_nominal), None)
        is_whole = long_end and text[sign + 1 + long_end] in "はがをにとで、"
        if long_end and is_whole and short in headline:
            text = text[:sign] + text[sign + 1 + long_end :]
        else:
            text = text[: sign - len(short)] + text[sign + 1 :]
    return text


def _short_name(text: str, tokens: Tokens) -> str:
    if acronym := re.search(r"「[^「]*」$|[A-Za-z][A-Za-z0-9&-]*$", text):
        return acronym[0]
    return text[next((token.end for token in reversed(tokens) if not token.is_nominal), 0) :]


def spoken_words(text: str, story: str) -> str:
    """Spells out 米 and 衆院, and shortens 総理大臣."""
    tokens, spoken = tokenize(text), table("speech")["spoken"]
    longest = {first: (last, spoken[word]) for word, first, last in spans(tokens) if word in spoken}
    result, position, index = "", 0, 0
    while index < len(tokens):
        last, said = longest.get(index) or (index + 1, _country(text, tokens, index, story))
        # In a list such as 立憲・公明, one long name among short ones would jar.
        if said and said.endswith("党") and "・" in text[max(0, tokens[index].start - 1) : tokens[last - 1].end + 1]:
            said = None
        if said:
            result += text[position : tokens[index].start] + said
            position = tokens[last - 1].end
        index = last
    return result + text[position:]


def _country(text: str, tokens: Tokens, index: int, story: str) -> str | None:
    token = tokens[index]
    country: str | None = table("speech")["countries"].get(token.text)
    # 対米 and 備蓄米 are single words.
    is_compounded = index > 0 and tokens[index - 1].is_a("名詞", "接頭詞")
    if not country or is_compounded or index + 1 == len(tokens):
        return None
    following = tokens[index + 1]
    if following.text in table("speech")["countries"] or following.text in ("中", "朝", "日", "欧", "兵"):
        return None
    if following.text in word_set("names.classes.@国"):
        return f"{country}と"
    if following.text in ("軍", "側", "政府", "メディア", "大統領", "議会", "企業", "経済", "当局"):
        return country
    # Before a Japanese name, as in 豪ノ山 or 伊之助, it is part of that name. So is the ロ of ロバーツ.
    is_foreign_name = token.text != "ロ" and re.match("[ァ-ヶー]{3}|[A-Z]{2}", text[following.start :])
    if text.startswith(words("names.after_country"), following.start) or is_foreign_name:
        return f"{country}の"
    stands_alone = following.is_particle("が", "は", "に", "と", "の", "へ", "で", "から") or following.text in "、・"
    is_country = not mentions(story, "names.rice") if token.text == "米" else token.is_a("名詞-固有名詞")
    return country if stands_alone and is_country else None
