#!/usr/bin/env python3
"""Plays the quest over HTTP without knowing its solution, and prints the way that it found.

    cbp-sim serve --root scenarios &
    python3 quest_bot.py http://127.0.0.1:8080

It tries every move in a fork, and goes on from the situation in which it has got furthest.
"""
import heapq
import http.client
import json
import sys
from typing import Any
from urllib.parse import urlsplit

Move = dict[str, str]
WAITING = "hero.DialogueController.state == 'FREE' or hero.DialogueController.state == 'CHOOSING_REPLY'"
KNOWN = ["world.stage", "world.password", "hero.gold", "hero.bag[Item.fuse]", "hero.bag[Item.pelt]"]
STAGES = ["unheard", "accepted", "diagnosed", "repaired", "rewarded"]


class Server:
    def __init__(self, url: str) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc)

    def ask(self, method: str, path: str, **body: Any) -> Any:
        self.connection.request(method, f"/simulations{path}", json.dumps(body) if body else None)
        response = self.connection.getresponse()
        reply = json.loads(response.read() or "null")
        if response.status >= 400:
            sys.exit(f"{method} {path}: {reply['detail']}")
        return reply


def progress(values: dict[str, Any]) -> tuple[float, ...]:
    """Lower is better."""
    return (-STAGES.index(values["world.stage"]), -values["world.password"], -values["hero.bag[Item.fuse]"],
            -values["hero.gold"])


def solve(server: Server) -> list[Move]:
    start = server.ask("POST", "", file="quest.yaml", ticks=1_000_000)["id"]
    entities = server.ask("GET", f"/{start}/entities")["entities"]
    talks = [{"talk": entity["name"]} for entity in entities if "Speaker" in entity["components"]]
    waiting: list[tuple[tuple[float, ...], int, list[Move], list[Move]]] = [((), start, [], talks)]
    seen = set()
    try:
        while waiting:
            _, simulation, way, moves = heapq.heappop(waiting)
            for move in moves:
                fork = server.ask("POST", f"/{simulation}/fork")["id"]
                reply = server.ask("POST", f"/{fork}/step", input=[move], until=WAITING, values=KNOWN)
                situation = json.dumps([reply["values"], reply["dialogue"]])
                if situation in seen or reply["status"] != "running":
                    server.ask("DELETE", f"/{fork}")
                    if reply["values"]["world.stage"] == "rewarded":
                        server.ask("DELETE", f"/{simulation}")
                        return [*way, move]
                    continue
                seen.add(situation)
                replies = reply["dialogue"]["replies"] if reply["dialogue"] else []
                choices = [{"choose": one["id"]} for one in replies if one["enabled"]]
                heapq.heappush(waiting, (progress(reply["values"]), fork, [*way, move], choices or talks))
            server.ask("DELETE", f"/{simulation}")
        sys.exit("the quest cannot be finished")
    finally:
        for _, simulation, _, _ in waiting:
            server.ask("DELETE", f"/{simulation}")


if __name__ == "__main__":
    for step in solve(Server(sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8080")):
        print(f"- {json.dumps(step)}")
