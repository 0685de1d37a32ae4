"""An entry whose checksum is right may still make no sense."""
import struct

from harness import CliTest


def checksum(data):
    value = 0xcbf29ce484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001b3 % 2 ** 64
    return struct.pack("<Q", value)


def block(runs, values, texts=b"\x01\x01a"):
    return bytes([0, runs, *[0] * runs, len(values)]) + struct.pack(f"<{len(values)}d", *values) + texts


class DamagedJournal(CliTest):
    def sweep_from(self, contents, status):
        self.write("two.yaml", "{duration: 0, metrics: {number: 1, word: \"'a'\"}}")
        sweep = ("sweep", "two.yaml", "--seeds=1", "--journal=journal")
        journal = self.folder / "journal"
        journal.unlink(missing_ok=True)
        self.cbp(*sweep)
        header, _, entry = journal.read_bytes().partition(b"\n")
        entry = struct.pack("<Q", len(contents)) + entry[8:16] + contents
        journal.write_bytes(header + b"\n" + entry + checksum(entry))
        return self.cbp(*sweep, "--json", status=status)

    def test_a_sound_entry_is_believed(self):
        self.assertIn('"sum":7,', self.sweep_from(block(1, [7, 0]), 0).stdout)

    def test_others_are_refused(self):
        for flaw, contents in {
            "cut short": block(1, [7, 0])[:9], "too few values": block(1, [7]), "too many runs": block(2, [7, 0, 7, 0]),
            "no such text": block(1, [7, 1]), "not finite": block(1, [float("inf"), 0]),
        }.items():
            with self.subTest(flaw):
                self.assertIn("journal journal: it is damaged", self.sweep_from(contents, 2).stderr)
