"""The web server's app."""

from flask import Flask
from sqlalchemy import select

from model_server.logs import configure_logging
from model_server.settings import load_settings
from model_server.store.tables import FeedRow
from model_server.web.alexa import alexa_blueprint
from model_server.web.api import api_blueprint
from model_server.web.app import create_app
from model_server.web.briefings import briefings_blueprint
from model_server.web.metrics import metrics_blueprint
from model_server.web.page.household import Household
from model_server.web.page.routes import page_blueprint
from model_server.wiring.parts import Parts
from skill.app import Skill


def make_app(parts: Parts) -> Flask:
    desk, settings, token = parts.desk, parts.settings, parts.settings.api_token()
    household = Household(desk, parts.server, settings, parts.notify_plan, lambda: parts.speakers["ja"].voices)
    private = [api_blueprint(desk, parts.conversations), metrics_blueprint(desk, parts.conversations.counts)]
    public = [
        alexa_blueprint(parts.verifier, Skill(parts.server, settings.skill_id)),
        briefings_blueprint(desk, parts.feed_keys, settings.lang),
        page_blueprint(household, token),
    ]
    return create_app(token, desk.audio, private, public)


def web_app(address: str) -> Flask:
    """What gunicorn loads."""
    parts = Parts(load_settings(), address)
    configure_logging([*parts.settings.secrets(), *parts.feed_keys.values()], is_service=True)
    with parts.desk.database.transaction() as session:
        in_use = set(session.scalars(select(FeedRow.lang)))
    for lang in in_use or {parts.settings.lang}:
        parts.conversations.warm(lang)
    return make_app(parts)
