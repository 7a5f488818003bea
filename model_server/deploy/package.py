"""Writes the folder that `ask deploy` reads. It holds no secret."""

import json
import shutil
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from packaging.requirements import Requirement

import lambda_handler
from model_server.deploy.icon import icon_png
from model_server.deploy.manifest import ICONS, Json, ask_resources, icon_path, skill_manifest
from model_server.errors import KikkakeError

_ROOT = Path(lambda_handler.__file__).parent
# The only compiled files are optional speed-ups, which would not suit Lambda's Python.
_LEFT_OUT = {".pyc", ".so", ".pyd"}
_MARKER = ".kikkake-package"


def write_package(folder: Path, endpoint: Json | None) -> None:
    """With no endpoint, the skill is to run on Lambda."""
    _claim(folder)
    files = {
        "ask-resources.json": _json(ask_resources(on_lambda=endpoint is None)),
        "skill-package/skill.json": _json(skill_manifest(endpoint)),
        **{f"skill-package/{icon_path(size)}": icon_png(size) for size in ICONS.values()},
    }
    for model in (_ROOT / "interaction_models").glob("*.json"):
        files[f"skill-package/interactionModels/custom/{model.name}"] = model.read_bytes()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    with ZipFile(folder / "lambda.zip", "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in sorted(dict(_lambda_files()).items()):
            archive.write(path, name)
        shutil.rmtree(folder / "lambda", ignore_errors=True)
        archive.extractall(folder / "lambda")


def _claim(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise KikkakeError(f"{folder} holds other files; choose a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()


def _json(content: Json) -> bytes:
    return (json.dumps(content, ensure_ascii=False, indent=2) + "\n").encode()


def _lambda_files() -> Iterator[tuple[str, Path]]:
    for path in (_ROOT / "lambda_handler.py", *(_ROOT / "skill").rglob("*")):
        if path.is_file() and path.suffix not in _LEFT_OUT:
            yield path.relative_to(_ROOT).as_posix(), path
    for distribution in _with_dependencies("ask-sdk-core"):
        for file in distribution.files or ():
            if file.suffix not in _LEFT_OUT and file.parts[0] != "..":
                yield file.as_posix(), Path(file.locate())


def _with_dependencies(name: str) -> Iterator[metadata.Distribution]:
    distribution = metadata.distribution(name)
    yield distribution
    for requirement in map(Requirement, distribution.requires or ()):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            yield from _with_dependencies(requirement.name)
