import functools
import os

import pytest
from hypothesis import settings

from model_server.errors import KikkakeError
from model_server.neural.encoder import Encoder
from model_server.settings import Settings
from model_server.speech import voice
from model_server.speech.open_jtalk import OpenJTalk
from model_server.talk.knowledge import knowledge
from model_server.wiring.parts import Parts
from tests.support.household import Clock, Household
from tests.support.loopback import Publisher
from tests.support.needs import missing

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

_RENDERED = {}


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees the developer's settings."""
    for name in [name for name in os.environ if name.startswith("KIKKAKE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("KIKKAKE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def render_once(monkeypatch):
    """The real voice, but the same words are synthesised once in a run."""
    render = voice.render

    def remembered(engine, lines, *options):
        if not isinstance(engine, OpenJTalk):
            return render(engine, lines, *options)
        key = (tuple((engine.kana(line.text), line.tone) for line in lines), options)
        if key not in _RENDERED:
            _RENDERED[key] = render(engine, lines, *options)
        return _RENDERED[key]

    monkeypatch.setattr(voice, "render", remembered)


@pytest.fixture(scope="session")
def known():
    return knowledge("ja")


@pytest.fixture(scope="session")
def encoder():
    try:
        return Encoder()
    except KikkakeError as error:
        missing(f"the Hugging Face hub ({error})")


@pytest.fixture
def composer(own_home):
    return Parts(Settings(home=own_home, writers="rules,retrieval")).speakers["ja"].composer


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def publisher():
    with Publisher() as server:
        yield server


@pytest.fixture
def household(own_home, clock, publisher):
    """Call it with settings. A second call is the same home after a restart."""
    return functools.partial(Household, own_home, clock, publisher)
