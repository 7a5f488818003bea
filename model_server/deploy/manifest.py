"""skill.json and ask-resources.json."""

from typing import Any
from urllib.parse import urlsplit

from model_server.errors import KikkakeError
from model_server.speech import VOICE_CREDIT
from skill.handlers import NOTIFICATION_EVENT

Json = dict[str, Any]

ICONS = {"smallIconUri": 108, "largeIconUri": 512}
_SUBSCRIPTIONS = ("SKILL_PROACTIVE_SUBSCRIPTION_CHANGED", "SKILL_DISABLED")
_LISTINGS = {
    "ja-JP": {
        "name": "雑談ニュース",
        "summary": "最近のニュースを、友だちのように話してくれます。",
        "description": "最近のニュースをひとつずつ、短いまとめとひとことの感想でお話しします。"
        f"「朝のニュース」と言うと、3つ続けてお話しします。\n\n{VOICE_CREDIT}",
        "examplePhrases": [
            "アレクサ、雑談ニュースを開いて",
            "アレクサ、雑談ニュースで何かニュースある",
            "アレクサ、雑談ニュースで朝のニュース",
        ],
        "keywords": ["ニュース", "雑談", "話題"],
    },
    "en-US": {
        "name": "Chatty News",
        "summary": "Brings up the news as a friend would.",
        "description": "Hear recent news one story at a time, with a short summary and a remark. Ask about a story, or "
        'tell it what you think. Say "morning news" for three stories in a row.',
        "examplePhrases": [
            "Alexa, open chatty news",
            "Alexa, ask chatty news what's new",
            "Alexa, ask chatty news for the morning news",
        ],
        "keywords": ["news", "chat", "headlines"],
    },
}


def icon_path(size: int) -> str:
    return f"assets/images/icon-{size}.png"


def server_endpoint(public_url: str | None, *, wildcard: bool) -> Json:
    if fault := public_url_fault(public_url):
        raise KikkakeError(fault)
    return {"uri": f"{public_url}/alexa", "sslCertificateType": "Wildcard" if wildcard else "Trusted"}


def public_url_fault(public_url: str | None) -> str | None:
    parts = urlsplit(public_url or "")
    is_fit = parts.scheme == "https" and parts.port in (None, 443)
    return None if is_fit else "set KIKKAKE_PUBLIC_URL to the server's public https address, on port 443"


def skill_manifest(endpoint: Json | None) -> Json:
    """With no endpoint, `ask deploy` fills in the function that it creates, and the events with it."""
    icons = {key: f"file://{icon_path(size)}" for key, size in ICONS.items()}
    manifest: Json = {
        "manifestVersion": "1.0",
        "publishingInformation": {
            "locales": {locale: listing | icons for locale, listing in _LISTINGS.items()},
            "category": "NEWS",
            "isAvailableWorldwide": True,
            "distributionCountries": [],
            "testingInstructions": "Open the skill. It tells a story at once.",
        },
        "privacyAndCompliance": {
            "allowsPurchases": False,
            "usesPersonalInfo": False,
            "isChildDirected": False,
            "isExportCompliant": True,
            "containsAds": False,
        },
        "apis": {"custom": {"endpoint": endpoint} if endpoint else {}},
        "permissions": [{"name": "alexa::devices:all:notifications:write"}],
    }
    if endpoint:
        manifest["events"] = {
            "endpoint": endpoint,
            "publications": [{"eventName": NOTIFICATION_EVENT}],
            "subscriptions": [{"eventName": name} for name in _SUBSCRIPTIONS],
        }
    return {"manifest": manifest}


def ask_resources(*, on_lambda: bool) -> Json:
    profile: Json = {"skillMetadata": {"src": "./skill-package"}}
    if on_lambda:
        profile["code"] = {"default": {"src": "./lambda"}}
        profile["skillInfrastructure"] = {
            "type": "@ask-cli/lambda-deployer",
            "userConfig": {
                "runtime": "python3.13",
                "handler": "lambda_handler.lambda_handler",
                # Amazon's region for Japanese listeners.
                "awsRegion": "us-west-2",
                "lambda": {"timeout": 8, "memorySize": 512},
                "skillEvents": {"publications": [NOTIFICATION_EVENT], "subscriptions": list(_SUBSCRIPTIONS)},
            },
        }
    return {"askcliResourcesVersion": "2020-03-31", "profiles": {"default": profile}}
