"""The AWS Lambda entry point."""

from typing import Any

from skill.app import skill_from_environment


def lambda_handler(event: dict[str, Any], context: object = None) -> dict[str, Any]:
    return skill_from_environment().answer(event)
