"""Starts `cbp-sim serve` on loopback, and holds every reply to the OpenAPI document that it serves."""
import http.client
import json
import re
import socket
import subprocess

import jsonschema
from harness import BINARY, ROOT, TIMEOUT_SECONDS, CliTest


class ServerTest(CliTest):
    def serve(self, *arguments, root=ROOT / "scenarios"):
        self.log = self.folder / "server.log"
        with self.log.open("w") as log:
            self.server = subprocess.Popen(
                [BINARY, "serve", "--port", "0", *(["--root", root] if root else []), *arguments],
                stdout=subprocess.PIPE, stderr=log, text=True)
        self.addCleanup(self.stop, self.server)
        self.url = self.server.stdout.readline().split()[-1]
        self.port = int(self.url.rpartition(":")[2])
        self.connection = self.connect()
        self.connection.request("GET", "/openapi.json")
        self.openapi = json.load(self.connection.getresponse())
        self.used = set()

    def stop(self, server):
        server.terminate()
        try:
            self.assertEqual(server.wait(TIMEOUT_SECONDS), 0, self.log.read_text()[-2000:])
        finally:
            server.kill()
            server.stdout.close()

    def connect(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT_SECONDS)
        self.addCleanup(connection.close)
        return connection

    def raw(self, data):
        """Sends bytes on a connection of their own, and returns its socket."""
        client = socket.create_connection(("127.0.0.1", self.port), timeout=TIMEOUT_SECONDS)
        self.addCleanup(client.close)
        client.sendall(data)
        return client

    def ask(self, method, path, body=None, status=200, headers=None):
        """A dict is sent as JSON. Returns the reply's JSON, or else its bytes."""
        self.connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers or {})
        response = self.connection.getresponse()
        data = response.read()
        self.assertEqual(response.status, status, data[:2000])
        schema = self.documented(method, path, response).get("schema")
        if schema is None:
            return data
        reply = json.loads(data)
        jsonschema.Draft202012Validator({**schema, "components": self.openapi["components"]}).validate(reply)
        return reply

    def documented(self, method, path, response):
        """What the document says of this response's media type."""
        media = response.getheader("Content-Type")
        if response.status >= 400:
            return self.openapi["paths"]["/health"]["get"]["responses"]["default"]["content"][media]
        (route,) = [route for route in self.openapi["paths"]
                    if re.fullmatch(re.sub(r"{\w+}", "[^/]+", route), path.partition("?")[0])]
        self.used.add((method.lower(), route))
        described = self.openapi["paths"][route][method.lower()]["responses"][str(response.status)]
        return described["content"][media] if media else {}

    def create(self, **body):
        return f"/simulations/{self.ask('POST', '/simulations', body, 201)['id']}"

    def follow(self, simulation, headers=None):
        """Returns an iterator of server-sent events, each a dict of its fields."""
        connection = self.connect()
        connection.request("GET", f"{simulation}/events/stream", headers=headers or {})
        response = connection.getresponse()
        self.addCleanup(response.close)
        self.documented("GET", f"{simulation}/events/stream", response)

        def events():
            fields = {}
            for line in response:
                name, _, value = line.decode().rstrip("\n").partition(": ")
                if name:
                    fields[name] = value
                else:
                    yield fields
                    fields = {}
        return events()


def lines_of(events):
    return [f"{event['tick']} {event['subject']} {event['kind']} {event['detail']}".rstrip() for event in events]
