"""The gallery passes, with the same hashes, however an editor or a YAML formatter has saved it."""
import codecs
import json
import re
import shutil

import yaml
from harness import ROOT, CliTest

GALLERY = ROOT / "scenarios"

# These are for every text file. Each gives bytes.
EDITORS = {
    "Notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "mixed line ends": lambda text: re.sub("(.*\n.*)\n", "\\1\r\n", text).encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    # In the rows of a grid they would be cells.
    "spaces at the ends": lambda text: re.sub(r"(?m)^(.*\w.*\w\w.*)$", r"\1  ", text).encode(),
}


def restyled(text, flow=None, quotes=None, **layout):
    """What a formatter makes of it: the same nodes, without comments, in another layout."""
    events = list(yaml.parse(text))
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent) and flow is not None:
            event.flow_style = flow
        elif isinstance(event, yaml.ScalarEvent):
            event.style, event.implicit = quotes, (True, True)
        elif isinstance(event, (yaml.DocumentStartEvent, yaml.DocumentEndEvent)):
            event.explicit, event.version = True, (1, 2)
    return yaml.emit(events, **layout).encode()


# These are for scenarios.
FORMATTERS = {
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "bools in capitals": lambda text: re.sub(r"(?m): (true|false)$", lambda found: found[0].title(), text).encode(),
    "block style": lambda text: restyled(text, flow=False, indent=4),
    "flow style": lambda text: restyled(text, flow=True),
    "narrow lines": lambda text: restyled(text, width=20),
    "single quotes": lambda text: restyled(text, quotes="'", width=40),
    "double quotes": lambda text: restyled(text, quotes='"', width=40),
    "JSON": lambda text: json.dumps(yaml.load(text, yaml.BaseLoader), indent="\t").encode(),
}


class Resaved(CliTest):
    def hashes(self, folder):
        return {path.name: self.cbp_json("run", path)["hash"] for path in sorted(folder.glob("*.yaml"))}

    def test_the_gallery_gives_the_same_results(self):
        expected = self.hashes(GALLERY)
        for savers, pattern in ((EDITORS, "*"), (FORMATTERS, "*.yaml")):
            for name, save in savers.items():
                with self.subTest(name):
                    folder = shutil.copytree(GALLERY, self.folder / f"{name} (cópia)")
                    for path in folder.glob(pattern):
                        path.write_bytes(save(path.read_text("utf-8")))
                    self.cbp("test", folder)
                    self.assertEqual(self.hashes(folder), expected)

    def test_what_was_pasted_in_is_named(self):
        for text, cause in (("```yaml\nrate: 30\n```", "1:1: error: this is a Markdown fence"),
                            ("name:\u00a0maze\nrate: 30", "1:6: error: a no-break space"),
                            ("rate: 30\nname:\u00a0maze\nseed: 1", "2:6: error: a no-break space"),
                            ("rate: 40 – 10", "this is a dash")):
            with self.subTest(text):
                self.assertIn(cause, self.cbp("check", self.write("pasted.yaml", text), status=2).stderr)
