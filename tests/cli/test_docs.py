"""Runs the examples in README.md, CONTRIBUTING.md and every page under docs/.

Each page has a folder of its own, which starts with a copy of scenarios/. Its fenced blocks are taken in order:

```yaml          A whole scenario, which must pass `cbp-sim run`. If its first line is a comment such as
                 `# door.yaml`, it is saved under that name for later blocks.
```yaml file     Saved under the name in its first line, and not run: it fails on purpose, or lacks its golden yet.
                 This works for any language, with `#` or `//` before the name.
```console       Each `$ ` line is run by bash, with cbp-sim on the PATH; a `\\` at its end continues it. What it
                 prints, on both streams, must equal the lines below it. `...` stands for any text within a line,
                 and alone on a line for any number of lines. A command that shows no output must exit with 0.
                 `$ echo $?` shows the status of the one before.
```yaml skip     Not run: a fragment. Likewise `console skip`, and blocks in any other language.

Links between pages must lead to a file. CBP_PAGE=tutorial.md tests one page.
"""
import os
import re
import shutil
import subprocess

from harness import BINARY, ROOT, TIMEOUT_SECONDS, CliTest

BLOCK = re.compile(r"^```(?P<info>[^\n]*)\n(?P<body>.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//) ([\w./-]+\.\w+)\n")
COMMAND = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:|#)([^)#\s]+)")


def pages():
    every = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
    return [page for page in every if page.name == os.environ.get("CBP_PAGE", page.name)]


def lines_of(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def matches(shown, printed):
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in lines_of(shown))
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in lines_of(printed))) is not None


class Docs(CliTest):
    def test_examples(self):
        self.assertTrue(pages(), "no page to test")
        scratch = self.folder
        for number, page in enumerate(pages()):
            self.folder = scratch / str(number)
            shutil.copytree(ROOT / "scenarios", self.folder / "scenarios")
            text = page.read_text(encoding="utf-8")
            for block in BLOCK.finditer(text):
                line = text.count("\n", 0, block.start()) + 1
                with self.subTest(f"{page.relative_to(ROOT)}:{line}"):
                    self.check_block(block["info"].split(), block["body"])

    def test_links(self):
        for page in pages():
            prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
            for target in LINK.findall(prose):
                with self.subTest(f"{page.relative_to(ROOT)}: {target}"):
                    self.assertTrue((page.parent / target).exists(), "the link leads nowhere")

    def check_block(self, info, body):
        name = FILE_NAME.match(body)
        if info == ["yaml"]:
            self.cbp("run", self.write(name[1] if name else "example.yaml", body), "--quiet")
        elif info == ["console"]:
            self.check_console(body)
        elif info[1:] == ["file"]:
            self.assertIsNotNone(name, "the first line must be a comment that names the file")
            self.write(name[1], body)

    def check_console(self, body):
        self.assertTrue(body.startswith("$ "), "a console block starts with a command")
        environment = {**os.environ, "PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"}
        status = 0
        for command, shown in COMMAND.findall(body):
            process = subprocess.run(
                ["bash", "-c", f"(exit {status}); {command}"], cwd=self.folder, env=environment,
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                encoding="utf-8", timeout=TIMEOUT_SECONDS)
            status = process.returncode
            self.assertTrue(
                matches(shown, process.stdout), f"$ {command}\nprinted:\n{process.stdout[:4000]}\nshown:\n{shown}")
            if not shown.strip():
                self.assertEqual(status, 0, f"exit status of {command}")
