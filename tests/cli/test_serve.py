"""What the server does for a client."""
import json
import subprocess
import sys

from harness import ROOT, TIMEOUT_SECONDS
from serving import ServerTest, lines_of

YARD = """
params: {strength: 3}
world: {score: 0}
commands: {Hit: {amount: number}}
components:
  Shield: {fields: {charge: 2}}
machines:
  mood:
    states:
      calm:
        transitions: {on: Hit, to: angry}
      angry:
        transitions: {after: "random(0.1, 0.2)", to: calm}
entities:
  orc:
    count: 2
    tags: [orcs]
    at: [index, 0, -5]
    vars: {hp: 50}
    machines: [mood]
    reactions: {on: Hit, do: hp -= amount * strength}
    components:
      Controller: {press: {x: Hit(1)}}
      MeshFilter: {mesh: flat.obj}
      MeshRenderer: {material: skin}
  eye: {at: [0, 0, 1], components: {Camera: {}}}
watch: [orc#1.hp]
expect:
  - always: orc#1.hp > 0
  - finally: world.score == 99
metrics: {health: sum(it.hp for orcs)}
"""


class Serve(ServerTest):
    def serve_yard(self):
        self.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.write("yard.yaml", YARD)
        self.serve(root=self.folder)
        return self.create(file="yard.yaml", seed=5, params={"strength": 10})

    def test_a_session_uses_every_route_and_exports_its_trace(self):
        yard = self.serve_yard()
        orc = f"{yard}/entities/orc%231"
        self.assertEqual(self.ask("GET", "/health")["status"], "ok")
        self.ask("GET", "/openapi.json")
        self.assertEqual(self.ask("GET", "/simulations")["simulations"], [{"id": 1, "name": "yard"}])
        calm = self.ask("GET", f"{yard}/scenario")["machines"][0]["states"][1]
        self.assertEqual((calm["name"], calm["transitions"][0]["to"]), ("calm", [2]))

        reply = self.ask("POST", f"{yard}/step", {"input": [{"press": "x"}], "values": ["orc#1.hp", "orc#2"]})
        self.assertEqual(reply["values"], {"orc#1.hp": 40, "orc#2": "orc#2"})
        self.assertIn("1 orc#2 state mood calm -> angry", lines_of(reply["events"]))
        listed = self.ask("GET", f"{yard}/entities?kind=orcs&fields=position,mana&offset=1")
        self.assertEqual([(one["states"], one["fields"]) for one in listed["entities"]],
                         [({"mood": ["angry"]}, {"position": [2, 0, -5]})])
        self.assertEqual(self.ask("PATCH", orc, {"hp": 7, "position.y": 1})["fields"]["hp"], 7)
        self.ask("PATCH", f"{yard}/world", {"score": 4})
        self.ask("PUT", f"{orc}/components/Shield", {"charge": 9}, 202)
        self.ask("DELETE", f"{orc}/components/MeshRenderer", status=202)
        self.ask("POST", f"{orc}/commands", {"command": "Hit", "arguments": [1]}, 202)
        self.ask("POST", f"{yard}/input", {"input": [{"do": "world.score += 1"}]}, 202)
        self.assertEqual(self.ask("POST", f"{yard}/step", {"until": "in_state(orc#2, calm)"})["stop"], "condition")
        self.assertEqual(self.ask("GET", orc)["fields"]["Shield.charge"], 9)
        self.assertEqual(self.ask("GET", f"{yard}/world")["fields"], {"score": 5})
        self.assertEqual(self.ask("POST", f"{yard}/evaluate", {"expression": "hp", "as": "orc#1"}), {"value": -3})
        self.assertEqual([item["entity"] for item in self.ask("GET", f"{yard}/draw-list")["items"]], ["orc#2"])
        self.assertIsNone(self.ask("GET", f"{yard}/dialogue")["dialogue"])

        self.ask("POST", f"{yard}/run", {"speed": 5})
        self.ask("POST", f"{yard}/step", status=409)
        self.ask("POST", f"{yard}/input", {"input": [{"do": "log 'live'"}]}, 202)
        next(event for event in self.follow(yard) if "live" in event["data"])
        self.assertEqual(self.ask("POST", f"{yard}/pause")["speed"], 0)

        self.write("replay.yaml", self.ask("GET", f"{yard}/export").decode())
        self.assertEqual(self.cbp("run", "replay.yaml").stdout.splitlines()[1:],
                         lines_of(self.ask("GET", f"{yard}/events")["events"]))
        self.check_snapshots(yard)
        self.ask("DELETE", yard, status=204)
        self.ask("GET", yard, status=404)
        self.assertIn(b'"recording"', self.ask("GET", f"{self.create(text='duration: 1s')}/view"))
        self.assertEqual(self.used, {(method, path) for path, item in self.openapi["paths"].items() for method in item})
        self.assertIn(f"POST {yard}/step 200", self.log.read_text())

    def check_snapshots(self, yard):
        before = self.ask("GET", f"{yard}/hash")
        snapshot = f"{yard}/snapshots/{self.ask('POST', f'{yard}/snapshots', status=201)['snapshot']}"
        saved = self.ask("GET", f"{yard}/state")
        fork = f"/simulations/{self.ask('POST', f'{yard}/fork', status=201)['id']}"
        self.assertEqual(self.ask("POST", f"{yard}/step", {"ticks": 10_000})["stop"], "over")
        ended = self.ask("GET", yard)
        self.assertEqual((ended["status"], ended["metrics"]), ("ended", {"health": 37}))
        self.assertEqual([failure["message"].split()[0] for failure in ended["failures"]], ["`always:"])
        self.ask("POST", f"{yard}/input", {"input": [{"press": "x"}]}, 409)
        self.assertEqual(self.ask("GET", f"{fork}/hash"), before)
        self.ask("POST", f"{snapshot}/restore")
        self.assertEqual(self.ask("GET", f"{yard}/hash"), before)
        self.ask("DELETE", snapshot, status=204)
        self.ask("POST", f"{fork}/step")
        self.ask("PUT", f"{fork}/state", saved[:-1], 422)
        self.ask("PUT", f"{fork}/state", saved)
        self.assertEqual(self.ask("GET", f"{fork}/hash"), before)

    def test_mistakes_are_explained_and_change_nothing(self):
        yard = self.serve_yard()
        (place,) = self.ask("POST", "/simulations", {"text": "rate: 60\nentites: {}"}, 422)["diagnostics"]
        self.assertEqual((place["line"], place["column"], place["hint"]), (2, 1, "did you mean 'entities'?"))
        for body, status, words in [
            ({"tick": 5}, 422, "did you mean 'ticks'?"),
            ({"ticks": -1}, 422, "'ticks' must have the type"),
            (b'{"ticks": ', 400, "not JSON"),
            (b"[" * 100_000, 400, "not JSON"),
            ({"input": [{"press": "x", "hold": "x"}]}, 422, "an input is one of"),
            ({"input": [{"press": "x"}, {"press": "y"}]}, 404, "does not use the key 'y'"),
            ({"input": [{"press": "x"}], "values": ["orc#1.hpp"]}, 422, "no entity has 'hpp'"),
            ({"input": [{"send": "Hit", "to": "orc#1", "arguments": [[1, 2]]}]}, 422, "at least 3 items"),
            ({"until": "1"}, 422, "true or false"),
        ]:
            with self.subTest(str(body)[:80]):
                self.assertIn(words, self.ask("POST", f"{yard}/step", body, status)["detail"])
        self.assertEqual([self.ask("GET", yard)[key] for key in ("tick", "waiting_inputs")], [0, 0])
        self.ask("GET", f"{yard}/step", status=405)
        self.ask("GET", f"{yard}/entities/%ff", status=404)
        self.ask("GET", f"{yard}/entities?limit=0", status=422)
        faulty = {"input": [{"do": "orc#1.hp /= world.score"}], "values": ["1 / world.score"]}
        reply = self.ask("POST", f"{yard}/step", faulty)
        self.assertEqual((reply["status"], len(reply["problems"])), ("running", 2))

    def test_a_changed_file_is_read_again(self):
        self.serve_yard()
        self.write("yard.yaml", YARD.replace("score: 0", "score: 8"))
        yard = self.create(file="yard.yaml", params={"strength": 10})
        self.assertEqual(self.ask("GET", f"{yard}/world")["fields"], {"score": 8})

    def test_events_are_followed_and_resumed(self):
        self.serve("--max-events", "4")
        monkey = self.create(file="monkey.yaml")
        golden = (ROOT / "scenarios" / "monkey.trace").read_text().splitlines()[1:]
        self.assertEqual(lines_of([json.loads(next(self.follow(monkey))["data"])]), golden[:1])
        self.assertEqual(self.ask("POST", f"{monkey}/step", {"ticks": 10_000})["dropped"], len(golden) - 2 - 4)
        gap, *kept, end = self.follow(monkey)
        self.assertEqual((gap["event"], len(kept), end["event"]), ("gap", 4, "end"))
        *rest, _ = self.follow(monkey, {"Last-Event-ID": kept[1]["id"]})
        self.assertEqual(lines_of(json.loads(event["data"]) for event in rest), golden[-2:])

    def test_the_example_bot_finishes_the_quest(self):
        self.serve()
        way = subprocess.run([sys.executable, ROOT / "docs" / "examples" / "quest_bot.py", self.url],
                             capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        self.assertEqual(way.returncode, 0, way.stderr)
        self.write("way.yaml", f"include: {ROOT / 'scenarios' / 'quest.yaml'}\nduration: 10min\n"
                               f"expect: {{finally: world.stage == Stage.rewarded}}\ninput:\n{way.stdout}")
        self.cbp("run", "way.yaml", "--quiet")
        self.assertEqual(self.ask("GET", "/simulations")["simulations"], [])
