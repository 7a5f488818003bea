"""Installs the project away from the checkout. Its dependencies are borrowed from this environment."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.needs import ROOT

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
PROGRAM = """
import sys
sys.path.insert(0, sys.argv.pop(1))
import lambda_handler, model_server.cli.main as cli, skill
assert all(module.__file__.startswith(sys.path[0]) for module in (lambda_handler, cli, skill))
cli.main()
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("model_server", "skill", "interaction_models"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "lambda_handler.py", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True)
    return folder


def test_a_wheel_built_from_a_git_url_speaks_and_packages(source, tmp_path):
    subprocess.run([*PIP, "wheel", "--no-deps", "-w", tmp_path, f"git+file://{source}"], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as files:
        wanted = {path.relative_to(source).as_posix() for path in source.glob("[ims]*/**/*") if path.is_file()}
        assert wanted <= set(files.namelist())
    subprocess.run([*PIP, "install", "--no-deps", "--target", tmp_path / "site", wheel], check=True)
    assert (tmp_path / "site/bin/kikkake").exists()

    kikkake = [sys.executable, "-c", PROGRAM, tmp_path / "site"]
    assert "ゾウ" in json.loads(subprocess.check_output([*kikkake, "say", "--json"], cwd=tmp_path))["summary"]
    subprocess.run([*kikkake, "alexa", "package", "out"], cwd=tmp_path, check=True)
    assert (tmp_path / "out/skill-package/interactionModels/custom/ja-JP.json").exists()
