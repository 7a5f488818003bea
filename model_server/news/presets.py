"""Well-known feeds. None is on until the owner adds it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    outlet: str
    url: str
    terms: str = "Check the publisher's terms before any use beyond your household."
    lang: str = "ja"
    timezone: str = "Asia/Tokyo"


_PERSONAL = "For personal use only; no redistribution."
_NHK_SECTIONS = ("", "-society", "-life", "-science", "-politics", "-economy", "-world", "-sport")

PRESETS = {
    **{
        f"nhk{section}": Preset("NHK", f"https://news.web.nhk/n-data/conf/na/rss/cat{number}.xml", _PERSONAL)
        for number, section in enumerate(_NHK_SECTIONS)
    },
    "yahoo": Preset("Yahoo!ニュース", "https://news.yahoo.co.jp/rss/topics/top-picks.xml", _PERSONAL),
    "google": Preset("Googleニュース", "https://news.google.com/rss?hl=ja&gl=JP&ceid=JP:ja", _PERSONAL),
    "asahi": Preset("朝日新聞", "https://www.asahi.com/rss/asahi/newsheadlines.rdf"),
    "mainichi": Preset("毎日新聞", "https://mainichi.jp/rss/etc/mainichi-flash.rss"),
    "livedoor": Preset("ライブドアニュース", "https://news.livedoor.com/topics/rss/top.xml"),
    "itmedia": Preset("ITmedia", "https://rss.itmedia.co.jp/rss/2.0/news_bursts.xml"),
    "gigazine": Preset("GIGAZINE", "https://gigazine.net/news/rss_2.0/"),
    "bbc-japanese": Preset("BBC", "https://feeds.bbci.co.uk/japanese/rss.xml"),
    "bbc": Preset("BBC News", "https://feeds.bbci.co.uk/news/rss.xml", lang="en", timezone="Europe/London"),
    "npr": Preset("NPR", "https://feeds.npr.org/1001/rss.xml", _PERSONAL, "en", "America/New_York"),
    "japantimes": Preset("The Japan Times", "https://www.japantimes.co.jp/feed/", lang="en"),
}
