"""An opener is heard up to a day and a half later, so "yesterday" and "tonight" become weekdays."""

import re
from datetime import datetime, timedelta

from model_server.languages.en.lexicon import table
from model_server.languages.lexicon import alternatives

_DAYS = table("grammar")["days"]
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
# A quotation keeps its speaker's words, and a capital marks a name such as USA Today.
_DAY = re.compile(
    rf"\"[^\"]*\"|“[^”]*”|(?P<lead>\b(?:from|until|since|by|of|for|early|late|earlier|later) )?"
    rf"\b(?P<word>{alternatives(_DAYS)})\b(?P<own>['’]s)?"
)


def settle_days(text: str, published: datetime | None) -> str:
    def settle(match: re.Match[str]) -> str:
        if not match["word"] or (published is None and (match["lead"] or match["own"])):
            return match[0]
        if published is None:
            return ""
        offset, part = _DAYS[match["word"]]
        day = f"{WEEKDAYS[(published + timedelta(days=offset)).weekday()]} {part}".strip()
        return f"{match['lead'] or ('' if match['own'] else 'on ')}{day}{match['own'] or ''}"

    return re.sub(r" +(?=[ ,.])", "", _DAY.sub(settle, text))
