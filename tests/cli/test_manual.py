"""The man page and the completion script."""
import subprocess

from harness import CliTest


class Manual(CliTest):
    def complete(self, *words):
        script = self.write("completion.bash", self.cbp("completion").stdout)
        command = 'source "$0"; COMP_WORDS=(cbp-sim "$@"); COMP_CWORD=$#; _cbp_sim; echo "${COMPREPLY[@]}"'
        return subprocess.run(["bash", "-c", command, script, *words], capture_output=True, text=True).stdout.split()

    def test_completion_knows_commands_and_their_flags(self):
        self.assertEqual(self.complete("ser"), ["serve"])
        self.assertEqual(self.complete("serve", "--po"), ["--port"])
        self.assertEqual(self.complete("run", "--po"), [])
        self.assertEqual(self.complete("run", "sce"), [])

    def test_the_man_page_has_every_command_and_flag(self):
        page = self.cbp("manual").stdout.replace("\\&", "").replace("\\-", "-")
        commands = [word for word in self.complete("") if not word.startswith("-")]
        self.assertIn("run", commands)
        for command in commands:
            section = page.split(f".SS {command}\n")[1].split(".SS ")[0]
            for flag in set(self.complete(command, "--")) - {"--help"}:
                self.assertIn(flag, section)
