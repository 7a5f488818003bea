"""The web server's app."""

import threading
import time
from contextlib import suppress

from flask import Flask
from sqlalchemy.exc import SQLAlchemyError

from model_server.languages import LANGUAGES
from model_server.logs import configure_logging
from model_server.settings import load_settings
from model_server.store.feeds import languages_in_use
from model_server.web.alexa import alexa_blueprint
from model_server.web.api import api_blueprint
from model_server.web.app import create_app
from model_server.web.briefings import briefings_blueprint
from model_server.web.metrics import metrics_blueprint
from model_server.web.page.household import Household
from model_server.web.page.routes import page_blueprint
from model_server.wiring.parts import Parts
from skill.app import Skill

_WARMING_SECONDS = 10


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
    threading.Thread(target=_keep_warm, args=(parts,), daemon=True).start()
    return make_app(parts)


def _keep_warm(parts: Parts) -> None:
    """A feed in another language can be added at any time, and its first reply must not wait for the models."""
    warmed: set[str] = set()
    while len(warmed) < len(LANGUAGES):
        with suppress(SQLAlchemyError), parts.desk.database.transaction() as session:
            for lang in set(languages_in_use(session, parts.settings.lang)) - warmed:
                parts.conversations.warm(lang)
                warmed.add(lang)
        time.sleep(_WARMING_SECONDS)
