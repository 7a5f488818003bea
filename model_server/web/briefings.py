"""The Flash Briefing and podcast feeds. Their readers send no token, so the address is the secret."""

from collections.abc import Mapping
from email.utils import format_datetime
from xml.etree.ElementTree import Element, SubElement, tostring

from flask import Blueprint, Response, abort, jsonify

from model_server.desk import Desk
from model_server.speech import VOICE_CREDIT, credit_to_show
from model_server.store import shelf
from model_server.store.tables import BRIEFING_OUTLET, PODCAST_OUTLET, EpisodeRow
from model_server.web.app import is_same
from skill.prompts import prompts_for

PATHS = {BRIEFING_OUTLET: "/briefing/{}.json", PODCAST_OUTLET: "/podcast/{}.xml"}


def briefings_blueprint(desk: Desk, keys: Mapping[str, str], lang: str) -> Blueprint:
    """`keys` holds the secret of each feed that is switched on."""
    blueprint = Blueprint("briefings", __name__)

    def episodes(outlet: str, key: str) -> list[EpisodeRow]:
        if outlet not in keys or not is_same(key, keys[outlet]):
            abort(404)
        with desk.database.transaction() as session:
            return shelf.episodes(session, outlet, desk.clock(), desk.fresh)

    @blueprint.get(PATHS[BRIEFING_OUTLET].format("<key>"))
    def briefing(key: str) -> Response:
        return jsonify([_briefing_item(desk, episode) for episode in episodes(BRIEFING_OUTLET, key)])

    @blueprint.get(PATHS[PODCAST_OUTLET].format("<key>"))
    def podcast(key: str) -> Response:
        return Response(_podcast(desk, episodes(PODCAST_OUTLET, key), lang), mimetype="application/rss+xml")

    return blueprint


def _briefing_item(desk: Desk, episode: EpisodeRow) -> dict[str, str | None]:
    return {
        "uid": f"urn:kikkake:{episode.id}",
        "updateDate": episode.created.strftime("%Y-%m-%dT%H:%M:%S.0Z"),
        "titleText": " ".join(filter(None, [episode.title, credit_to_show(episode.voice)])),
        "mainText": "",
        "streamUrl": desk.audio_url(episode.audio),
        "redirectionUrl": episode.url or desk.base_url,
    }


def _podcast(desk: Desk, episodes: list[EpisodeRow], lang: str) -> bytes:
    rss = Element("rss", {"version": "2.0", "xmlns:itunes": "http://www.itunes.com/dtds/podcast-1.0.dtd"})
    channel = SubElement(rss, "channel")
    about = {"title": prompts_for(lang)["card_title"][0], "link": desk.base_url, "description": VOICE_CREDIT}
    # The block keeps a household's feed out of podcast directories.
    _fill(channel, about | {"language": lang, "itunes:block": "Yes", "itunes:explicit": "false"})
    for episode in episodes:
        item = SubElement(channel, "item")
        # Podcast apps show a description as HTML.
        description = (
            " ".join(filter(None, [episode.text, credit_to_show(episode.voice)]))
            .replace("&", "&amp;")
            .replace("<", "&lt;")
        )
        _fill(item, {"title": episode.title, "description": description, "pubDate": format_datetime(episode.created)})
        SubElement(item, "guid", isPermaLink="false").text = episode.id
        SubElement(
            item, "enclosure", url=desk.audio_url(episode.audio) or "", length=str(episode.size), type="audio/mpeg"
        )
    return bytes(tostring(rss, encoding="utf-8", xml_declaration=True))


def _fill(parent: Element, children: Mapping[str, str]) -> None:
    for tag, text in children.items():
        SubElement(parent, tag).text = text
