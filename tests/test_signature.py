"""POST /alexa, against a certificate authority made for the test."""

import base64
import json
from datetime import timedelta
from functools import cache

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID

from model_server.web.signature import RefusedError, Verifier, download_chain
from model_server.wiring.web import make_app
from tests.support import alexa
from tests.support.household import Clock

CHAIN_URL = "https://s3.amazonaws.com/echo.api/echo-api-cert.pem"
SIGNER = "echo-api.amazon.com"
NOW = Clock()()


@cache
def key_of(name):
    return rsa.generate_private_key(65537, 2048)


def certificate(name, issuer, *, is_ca, days=(-1, 1)):
    def named(text):
        return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])

    start, end = (NOW + timedelta(days=n) for n in days)
    builder = (
        x509.CertificateBuilder(named(issuer), named(name), key_of(name).public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(end)
        .add_extension(x509.BasicConstraints(is_ca, None), critical=True)
        .add_extension(x509.KeyUsage(True, False, False, False, False, is_ca, is_ca, False, False), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key_of(name).public_key()), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(key_of(issuer).public_key()), critical=False)
    )
    if not is_ca:
        builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
        builder = builder.add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
    return builder.sign(key_of(issuer), hashes.SHA256())


def chain(signer=SIGNER, root="root", days=(-1, 1), whole=True):
    certificates = [certificate(signer, "middle", is_ca=False, days=days), certificate("middle", root, is_ca=True)]
    return b"".join(one.public_bytes(serialization.Encoding.PEM) for one in certificates[: 1 + whole])


@pytest.fixture
def post(household, clock):
    def post(event=None, *, pem=None, url=CHAIN_URL, key=SIGNER, digest=hashes.SHA256, **changes):
        parts, downloads = household().parts, []
        roots = [certificate("root", "root", is_ca=True)]
        skill_id = changes.get("skill_id", alexa.SKILL_ID)
        parts.verifier = Verifier(skill_id, roots, lambda url: downloads.append(url) or pem or chain(), clock)
        body = event if isinstance(event, bytes) else json.dumps(event or help_request()).encode()
        signature = base64.b64encode(key_of(key).sign(body, padding.PKCS1v15(), digest())).decode()
        headers = {"SignatureCertChainUrl": url, "Signature-256": changes.get("signature", signature)}
        response = make_app(parts).test_client().post("/alexa", data=body + changes.get("tail", b""), headers=headers)
        assert set(downloads) <= {CHAIN_URL}
        return response

    return post


def help_request(seconds=0, **options):
    return alexa.intent("AMAZON.HelpIntent", at=NOW + timedelta(seconds=seconds), **options)


@pytest.mark.parametrize(
    "url", [CHAIN_URL, "HTTPS://S3.AmazonAWS.com:443/echo.api/../echo.api//echo-api-cert.pem#fragment"]
)
def test_a_signed_request_is_answered(post, url):
    assert "朝のニュース" in alexa.speech(alexa.checked(post(url=url).json))


def test_a_skill_event_may_be_late(post):
    assert post(alexa.envelope("AlexaSkillEvent.SkillDisabled", at=NOW - timedelta(minutes=50))).status_code == 200


BAD = {
    "no certificate address": lambda: {"url": ""},
    "http": lambda: {"url": CHAIN_URL.replace("https", "http")},
    "another host": lambda: {"url": "https://s3.amazonaws.com.example/echo.api/cert.pem"},
    "another path": lambda: {"url": "https://s3.amazonaws.com/EcHo.aPi/cert.pem"},
    "a path that climbs out": lambda: {"url": "https://s3.amazonaws.com/echo.api/../other/cert.pem"},
    "an encoded climb": lambda: {"url": "https://s3.amazonaws.com/echo.api/%2e%2e/other/cert.pem"},
    "another port": lambda: {"url": "https://s3.amazonaws.com:563/echo.api/cert.pem"},
    "no signature": lambda: {"signature": ""},
    "not base64": lambda: {"signature": "!!"},
    "another key": lambda: {"key": "stranger"},
    "SHA-1": lambda: {"digest": hashes.SHA1},
    "a changed body": lambda: {"tail": b" "},
    "not a certificate": lambda: {"pem": b"<html>"},
    "an expired certificate": lambda: {"pem": chain(days=(-9, -2))},
    "a certificate not yet valid": lambda: {"pem": chain(days=(2, 9))},
    "another name": lambda: {"pem": chain(signer="other.example"), "key": "other.example"},
    "an unknown root": lambda: {"pem": chain(root="stranger")},
    "a gap in the chain": lambda: {"pem": chain(whole=False)},
    "too old": lambda: {"event": help_request(-151)},
    "from the future": lambda: {"event": help_request(151)},
    "another skill": lambda: {"event": help_request(skill_id="amzn1.ask.skill.other")},
    "no skill id set": lambda: {"skill_id": None},
    "not JSON": lambda: {"event": b"{"},
    "not an envelope": lambda: {"event": b"[]"},
    "too large": lambda: {"event": help_request(padding="x" * 200_000)},
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_request_gets_400(post, kind):
    assert post(**BAD[kind]()).status_code == 400


def test_the_certificate_download_is_bounded(publisher):
    publisher.pages = {"/small": chain(), "/huge": b"x" * 100_000}
    assert download_chain(f"{publisher.url}/small") == publisher.pages["/small"]
    with pytest.raises(RefusedError, match="too large"):
        download_chain(f"{publisher.url}/huge")
