"""Runs the binary as a user would. CBP_SIM names it; the default is build/cbp-sim.

CBP_EMULATOR is the command that runs a binary for another CPU, such as `qemu-aarch64 -L SYSROOT`.
"""
import json
import os
import resource
import shlex
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ACCEPTANCE = ROOT / "tests" / "acceptance"
BINARY = Path(os.environ.get("CBP_SIM", ROOT / "build" / "cbp-sim")).resolve()
EMULATOR = shlex.split(os.environ.get("CBP_EMULATOR", ""))
TIMEOUT_SECONDS = 120  # only to end a hang: sanitized builds are slow


class CliTest(unittest.TestCase):
    """Each test has an empty folder, `self.folder`, in which its commands run."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="cbp-cli-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        """Writes dedented text, from its first line that is not blank, and returns the file's path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def cbp(self, *arguments, status=0, env=None, caps=None, stdout=subprocess.PIPE):
        """Runs cbp-sim, checks its exit status, and returns the process with its `stdout` and `stderr`.

        `caps` maps resources, such as RLIMIT_CPU, to the most that it may use.
        """
        def set_caps():
            for kind, most in caps.items():
                resource.setrlimit(kind, (most, most))

        command = [str(word) for word in (*EMULATOR, BINARY, *arguments)]
        process = subprocess.run(
            command, cwd=self.folder, env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL,
            stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", errors="replace", timeout=TIMEOUT_SECONDS,
            preexec_fn=set_caps if caps else None)
        self.assertEqual(
            process.returncode, status,
            f"exit status of {shlex.join(command)}\n{(process.stdout or '')[-2000:]}{process.stderr[-4000:]}")
        return process

    def cbp_json(self, *arguments, status=0):
        """Runs cbp-sim with --json and returns the object that it prints."""
        return json.loads(self.cbp(*arguments, "--json", status=status).stdout)
