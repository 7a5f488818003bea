import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis import checks

from model_server.web.openapi import description
from tests.support.household import ELEPHANT, TOKEN

checks.load_all_checks()
CHECKS = checks.CHECKS.get_by_names(
    ["not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance"]
)
schema = schemathesis.openapi.from_dict(description())


@pytest.fixture
def app(household):
    home = household()
    home.publish(ELEPHANT)
    return home.client.application


@schema.parametrize()
@settings(max_examples=40, suppress_health_check=list(HealthCheck))
def test_no_request_crashes_the_api_or_gets_an_undescribed_answer(app, case):
    case.operation.app = app
    case.validate_response(case.call(app=app, headers={"Authorization": f"Bearer {TOKEN}"}), checks=CHECKS)


def test_every_route_of_the_api_is_described(app):
    routes = {rule.rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/v1/")}
    assert routes < set(description()["paths"])
