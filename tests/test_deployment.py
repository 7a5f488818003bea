import io
import json
import subprocess
import sys
import zipfile

import pytest
from jsonschema import Draft4Validator
from PIL import Image
from werkzeug import Request, Response

from model_server.deploy.manifest import server_endpoint
from model_server.deploy.package import write_package
from model_server.errors import KikkakeError
from model_server.wiring.web import make_app
from tests.support import alexa
from tests.support.household import ELEPHANT, FARES, FIRE, LIBRARY, MATCH, PUBLIC_URL, TOKEN
from tests.support.loopback import Loopback
from tests.support.needs import NODE, ROOT, node_module


def schema_faults(path, definition):
    definitions = json.loads((node_module("ask-smapi-model") / "spec.json").read_text())["definitions"]
    validator = Draft4Validator({"definitions": definitions, "$ref": f"#/definitions/{definition}"})
    return [error.message for error in validator.iter_errors(json.loads(path.read_text()))]


@pytest.mark.parametrize("endpoint", [None, server_endpoint(PUBLIC_URL, wildcard=False)], ids=["lambda", "server"])
def test_the_package_passes_amazons_schema(tmp_path, endpoint):
    write_package(tmp_path, endpoint)
    package = (
        tmp_path
        / json.loads((tmp_path / "ask-resources.json").read_text())["profiles"]["default"]["skillMetadata"]["src"]
    )
    assert schema_faults(package / "skill.json", "v1.skill.Manifest.SkillManifestEnvelope") == []
    for locale in ("ja-JP", "en-US"):
        model = package / f"interactionModels/custom/{locale}.json"
        assert schema_faults(model, "v1.skill.interactionModel.InteractionModelData") == []
    listing = json.loads((package / "skill.json").read_text())["manifest"]["publishingInformation"]["locales"]["ja-JP"]
    icons = [(package / listing[key].removeprefix("file://")).read_bytes() for key in ("smallIconUri", "largeIconUri")]
    assert [Image.open(io.BytesIO(icon)).size for icon in icons] == [(108, 108), (512, 512)]
    assert "Mei" in listing["description"]


def test_packaging_again_is_fine_but_a_strangers_folder_is_left_alone(tmp_path):
    for _ in range(2):
        write_package(tmp_path / "skill", None)
    with pytest.raises(KikkakeError, match="other files"):
        write_package(tmp_path, None)


@pytest.mark.parametrize("url", [None, "http://news.example.com", "https://news.example.com:8443"])
def test_a_self_hosted_skill_needs_an_address_that_amazon_accepts(url):
    with pytest.raises(KikkakeError, match="KIKKAKE_PUBLIC_URL"):
        server_endpoint(url, wildcard=False)


def test_the_zip_answers_a_launch_with_nothing_else_installed(tmp_path, household):
    write_package(tmp_path / "skill", None)
    archive = tmp_path / "skill/lambda.zip"
    assert archive.stat().st_size < 10_000_000
    with zipfile.ZipFile(archive) as files:
        assert not [name for name in files.namelist() if name.startswith("model_server") or name.endswith(".so")]
        files.extractall(tmp_path / "task")
    home = household()
    home.publish(ELEPHANT)
    program = "import json, sys, lambda_handler as h; print(json.dumps(h.lambda_handler(json.load(sys.stdin), None)))"
    with Loopback(make_app(home.parts)) as server:
        printed = subprocess.check_output(
            [sys.executable, "-S", "-c", program],
            input=json.dumps(alexa.launch()).encode(),
            cwd=tmp_path / "task",
            env={"KIKKAKE_SERVER_URL": server.url, "KIKKAKE_TOKEN": TOKEN},
        )
    assert "ゾウ" in alexa.speech(alexa.checked(json.loads(printed)))


@pytest.mark.parametrize("public_url", [None, PUBLIC_URL])
def test_virtual_alexa_holds_a_conversation(household, public_url):
    node_module("virtual-alexa")
    home = household(public_url=public_url)
    home.publish(ELEPHANT, "青葉商事がM&Aを発表", LIBRARY, MATCH, FIRE, FARES)
    home.voice_phrases()

    # virtual-alexa does not sign its requests, so it talks to the skill behind the check.
    @Request.application
    def endpoint(request):
        return Response(json.dumps(home.ask(request.get_json(force=True))), content_type="application/json")

    with Loopback(endpoint) as server:
        model = ROOT / "interaction_models/ja-JP.json"
        command = ["node", "--no-warnings", "conversation.js", server.url, model, alexa.SKILL_ID]
        turns = json.loads(subprocess.check_output(command, cwd=NODE))

    assert [turn["faults"] for turn in turns.values() if turn["faults"]] == []
    answers = {name: turn["answer"] for name, turn in turns.items()}
    assert [name for name, one in answers.items() if one["response"]["shouldEndSession"]] == [
        "stop",
        "morning",
        "empty",
    ]
    assert all(bool(alexa.clips(answer)) == bool(public_url) for answer in answers.values())
    said = [
        answers[name]["sessionAttributes"]["last"]["text"]
        for name in ("launch", "reaction", "comment", "question", "source")
    ]
    assert len(set(said)) == 5
    assert "青葉新聞" in said[-1]
    told = {"launch": "ゾウ", "topic": "優勝", "news": "M&A", "yes": "図書館", "morning": "運賃"}
    assert all(word in alexa.card(answers[name]) for name, word in told.items())
