"""What the server refuses, and that one client cannot hold up the others. It only ever listens on loopback."""
import gzip
import json

from harness import TIMEOUT_SECONDS
from serving import ServerTest

ENDLESS = """
duration: 4000000000 ticks
world: {n: 0}
actions:
  grind: {repeat: 1000, do: {repeat: 1000, do: "world.n += count(ant where it.x > i)"}}
prefabs: {ant: {vars: {x: index}}}
entities: {ant: {prefab: ant, count: 500}}
"""


class ServeLimits(ServerTest):
    def test_it_does_not_start_where_it_should_not(self):
        self.serve()
        self.assertIn("Address already in use", self.cbp("serve", "--port", self.port, status=2).stderr)
        self.assertIn("not a folder", self.cbp("serve", "--port", 0, "--root", "nowhere", status=2).stderr)
        # It is refused before any socket is made.
        refused = self.cbp("serve", "--port", 0, "--host", "0.0.0.0", status=2, env={"CBP_TOKEN": ""})
        self.assertIn("needs a token", refused.stderr)

    def test_foreign_sites_and_wrong_tokens_are_refused(self):
        self.serve("--token", "sesame", "--allow-host", "studio.example")
        token = {"Authorization": "Bearer sesame"}
        self.ask("GET", "/health")
        for headers, status in [
            (token, 200), ({}, 401),
            ({"Authorization": "Bearer sesamesesame"}, 401), ({"Authorization": "sesame"}, 401),
            ({**token, "Origin": self.url}, 200), ({**token, "Host": "Studio.example:80"}, 200),
            ({**token, "Origin": "http://other.example"}, 403), ({**token, "Origin": "null"}, 403),
            ({**token, "Origin": "http://127.0.0.1:1"}, 403), ({**token, "Host": "other.example"}, 403),
            ({**token, "Host": "127.0.0.1.example"}, 403), ({**token, "Host": "localhost:1@other.example"}, 403),
        ]:
            with self.subTest(headers):
                self.ask("GET", "/simulations", status=status, headers=headers)
        self.ask("GET", "/simulations?token=sesame")
        self.assertNotIn("sesame", self.log.read_text())

    def test_files_stay_inside_the_root(self):
        outside = self.write("outside.yaml", "name: private")
        self.write("root/inside.yaml", "name: public")
        (self.folder / "root" / "link").symlink_to(self.folder)
        self.serve(root=self.folder / "root")
        self.create(text="include: inside.yaml")
        for path in ("../outside.yaml", str(outside), "link/outside.yaml"):
            for body in ({"file": path}, {"text": f"include: {path}"}):
                self.assertIn("inside the root", self.ask("POST", "/simulations", body, 422)["detail"])
        self.serve(root=None)
        self.ask("POST", "/simulations", {"file": str(outside)}, 403)
        self.ask("POST", "/simulations", {"text": f"include: {outside}"}, 422)

    def test_bodies_are_limited_however_they_come(self):
        self.serve("--max-body", "2000")
        for size, status in ((2000, 201), (2001, 413)):
            body = json.dumps({"text": "name: small"}).ljust(size).encode()
            self.ask("POST", "/simulations", body, status)
            self.ask("POST", "/simulations", iter([body[:1000], body[1000:]]), status)
            self.ask("POST", "/simulations", gzip.compress(body), status, {"Content-Encoding": "gzip"})
        self.ask("POST", "/simulations", b"{}", 400, {"Content-Encoding": "gzip"})
        self.ask("POST", "/simulations", b"{}", 415, {"Content-Encoding": "br"})
        self.assertIn(b" 400 ", self.raw(b"hello\r\n\r\n").recv(100))

    def test_simulations_and_entities_are_limited(self):
        self.serve("--max-simulations", "2", "--max-entities", "499")
        crowded = self.create(text=ENDLESS)
        self.assertIn("limit of 499", self.ask("GET", crowded)["fault"]["message"])
        monkey = self.create(file="monkey.yaml")
        self.ask("POST", f"{monkey}/fork", status=429)
        self.ask("DELETE", crowded, status=204)
        self.ask("POST", f"{monkey}/fork", status=201)

    def test_header_bytes(self):
        self.serve()
        for size, status in ((16384, b" 200 "), (16385, b" 431 ")):
            head = b"GET /health HTTP/1.1\r\nHost: localhost\r\nPadding: ".ljust(size - 4, b"x") + b"\r\n\r\n"
            self.assertIn(status, self.raw(head).recv(100))

    def refuses_one_more(self, key, item, most):
        self.serve()
        step = self.create(text="world: {n: 0}") + "/step"
        self.ask("POST", step, {key: [item] * most})
        self.assertIn(str(most), self.ask("POST", step, {key: [item] * (most + 1)}, 422)["detail"])

    def test_input(self):
        self.refuses_one_more("input", {"do": "world.n += 1"}, 1000)

    def test_values(self):
        self.refuses_one_more("values", "world.n", 64)

    def test_connections(self):
        self.serve()
        self.connection.close()
        asking = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"
        clients = []
        for _ in range(512):
            clients.append(self.raw(asking))
            clients[-1].recv(1000)
        clients[0].sendall(asking)
        self.assertIn(b" 200 ", clients[0].recv(1000))
        self.assertIn(b" 200 ", self.raw(asking).recv(1000))
        self.assertEqual(clients[1].recv(1000), b"", "it has waited longest")

    def test_followers(self):
        self.serve()
        simulation = self.create(text="name: quiet")
        for _ in range(256):
            self.follow(simulation)
        self.assertIn("256 followers", self.ask("GET", f"{simulation}/events/stream", status=429)["detail"])

    def test_real_time(self):
        self.serve()
        *allowed, last = (self.create(text="rate: 0.1") for _ in range(257))
        for simulation in allowed:
            self.ask("POST", f"{simulation}/run")
        self.assertIn("256 simulations", self.ask("POST", f"{last}/run", status=429)["detail"])

    def test_snapshots(self):
        self.serve()
        snapshots = self.create(text="name: quiet") + "/snapshots"
        for _ in range(32):
            self.ask("POST", snapshots, status=201)
        self.assertIn("32 snapshots", self.ask("POST", snapshots, status=429)["detail"])

    def test_work_ends_with_its_budget(self):
        self.serve("--budget", "200")
        endless = self.create(text=ENDLESS)
        self.assertEqual(self.ask("POST", f"{endless}/step", {"until": "false"})["stop"], "budget")
        reply = self.ask("POST", f"{endless}/step", {"input": [{"do": "run grind"}]})
        self.assertEqual((reply["status"], len(reply["problems"])), ("running", 1))
        enormous = self.create(text=ENDLESS + "input: {do: run grind}")
        self.assertIn("took longer", self.ask("POST", f"{enormous}/step")["fault"]["message"])

    def test_stalled_clients_hold_up_neither_others_nor_the_end(self):
        self.serve("--budget", "1000")
        endless, monkey = self.create(text=ENDLESS), self.create(file="monkey.yaml")
        stalled = [self.raw(b"POST /simulations HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
                   for _ in range(520)]
        self.connection = self.connect()
        self.follow(monkey)
        busy = self.connect()
        busy.request("GET", "/health")
        busy.getresponse().read()
        busy.request("POST", f"{endless}/step", json.dumps({"until": "false"}))
        self.assertEqual(self.ask("POST", f"{monkey}/step")["tick"], 1)
        self.assertEqual(stalled[0].recv(100), b"", "the oldest makes way")
        self.ask("POST", f"{monkey}/run")
        self.server.terminate()
        self.assertEqual(json.load(busy.getresponse())["stop"], "budget")
        self.assertEqual(self.server.wait(TIMEOUT_SECONDS), 0)
