"""The #includes keep to what docs/architecture.md says of the layers."""

import functools
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIB = ROOT / "lib"
PUBLIC = LIB / "api" / "include"
LAYERS = re.findall(r"^add_subdirectory\((\w+)\)", (LIB / "CMakeLists.txt").read_text(), re.MULTILINE)
# Everything up to the API, apart from the two layers that know nothing of scenarios or runs.
ENGINE = set(LAYERS[: LAYERS.index("api") + 1]) - {"base", "trace"}


def sources(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".cpp", ".hpp", ".h"))


@functools.cache
def includes(path: Path) -> list[Path]:
    """Those that are our own files."""
    names = re.findall(r'^#include ["<](.+?)[">]', path.read_text(encoding="utf-8"), re.MULTILINE)
    return [folder / name for name in names for folder in (LIB, PUBLIC, ROOT / "app") if (folder / name).is_file()]


def reached_from(path: Path) -> set[Path]:
    reached = {path}
    waiting = [path]
    while waiting:
        found = set(includes(waiting.pop())) - reached
        reached |= found
        waiting += found
    return reached


def layer_of(path: Path) -> str:
    return path.relative_to(LIB).parts[0] if path.is_relative_to(LIB) else "app"


class Layers(unittest.TestCase):
    def test_a_layer_includes_only_those_before_it(self) -> None:
        for path in sources(LIB):
            for header in includes(path):
                self.assertLessEqual(
                    LAYERS.index(layer_of(header)), LAYERS.index(layer_of(path)), f"{path} includes {header}"
                )

    def test_the_public_headers_stand_alone(self) -> None:
        for path in sources(PUBLIC):
            self.assertEqual([header for header in includes(path) if not header.is_relative_to(PUBLIC)], [])

    def test_run_and_the_server_see_only_the_public_api(self) -> None:
        commands = ("main", "run", "stops", "scenario_options", "test", "check", "diff", "init", "serve")
        users = [ROOT / "app" / f"{name}.cpp" for name in commands] + sources(LIB / "verify") + sources(LIB / "server")
        for path in users:
            inner = [one for one in reached_from(path) if layer_of(one) in ENGINE and not one.is_relative_to(PUBLIC)]
            self.assertEqual(sorted(inner), [], f"{path} reaches into the engine")
