"""What the tests of limits share. Each runs the program under a cap on CPU time and memory."""
import json
import os
import re
import resource

from harness import CliTest

CAPPED = os.environ.get("CBP_UNCAPPED", "0") == "0"
MIB = 1 << 20
FAILS_TO_LOAD, STOPS = 2, 3

TALKERS = """
entities:
  hero: {components: {DialogueController: {}}}
  sage: {components: {Speaker: {dialogue: story}}}
"""


def caps_of(seconds, megabytes):
    return {resource.RLIMIT_CPU: seconds, resource.RLIMIT_DATA: megabytes * MIB} if CAPPED else {}


def with_mesh(name):
    return f"duration: 0\nentities: {{rock: {{components: {{MeshFilter: {{mesh: {name}}}}}}}}}"


class BoundaryTest(CliTest):
    caps = caps_of(seconds=10, megabytes=500)

    def cbp(self, *arguments, status=0):
        return super().cbp(*arguments, status=status, caps=self.caps)

    def save(self, name, text):
        """Unlike `write`, it takes no longer than it must over a large text."""
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def run_text(self, text, *options, status=0):
        return self.cbp("run", self.save("scenario.yaml", text), "--quiet", "--threads=1", *options, status=status)

    def refuses(self, text, status, words, *options):
        """The error must have a place, and say which limit was passed."""
        self.assertRegex(self.run_text(text, *options, status=status).stderr, rf"\.\w+:\d+:\d+: error: .*{words}")

    def boundary(self, make, most, status, words, *options):
        """`make` gives the scenario of a size."""
        self.run_text(make(most), *options)
        self.refuses(make(most + 1), status, words, *options)

    def story(self, body, more=""):
        """The scenario that talks through a Yarn script whose first node has this body."""
        self.save("story.yarn", f"title: Start\n---\n{body}\n===\n{more}")
        return f"duration: 2s\ndialogues: {{story: {{yarn: story.yarn}}}}{TALKERS}input: {{talk: sage}}"

    def report(self, *arguments):
        """The data of a command's --report."""
        self.cbp(*arguments, "--threads=1", "--report", "out.html")
        return json.loads(re.search(r'id="data">(.*?)</script>', (self.folder / "out.html").read_text("utf-8"))[1])
