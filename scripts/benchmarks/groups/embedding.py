"""The library through its C ABI, and the server on loopback."""
import json
import os
import shlex
import socket
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..bench import PACKAGE, ROOT, WORKLOADS, Bench
from ..process import BenchError, Command
from ..table import Row, equal, figure, same_metrics, timing

SCENARIOS = ROOT / "scenarios"
LOAD_SECONDS = float(os.environ.get("CBP_LOAD_SECONDS", 60))


def embedded(bench: Bench, *arguments: str | Path) -> Command:
    """drivers/embedded.c, linked to the library that is built beside the binary."""
    build, program = bench.binary.parent, bench.scratch / "embedded"
    Command(["cmake", "--build", build, "--target", "cbp"]).run()
    Command([*shlex.split(os.environ.get("CC", "cc")), "-O2", PACKAGE / "drivers" / "embedded.c", "-o", program,
             "-I", ROOT / "lib" / "api" / "include", "-L", build, "-lcbp", f"-Wl,-rpath,{build}"]).run()
    return Command([program, *arguments])


class Client:
    """One kept connection. http.client would take longer than the server does."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def close(self) -> None:
        self.socket.close()

    @staticmethod
    def request(method: str, path: str, **body: Any) -> bytes:
        text = json.dumps(body)
        head = f"{method} /simulations{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(text)}"
        return f"{head}\r\n\r\n{text}".encode()

    def exchange(self, request: bytes) -> bytes:
        """Every JSON body is one line."""
        self.socket.sendall(request)
        reply = b""
        while not reply.endswith(b"}\n") and not reply.startswith(b"HTTP/1.1 204"):
            more = self.socket.recv(1 << 16)
            if not more:
                raise BenchError("the server closed a connection")
            reply += more
        if not reply.startswith(b"HTTP/1.1 2"):
            raise BenchError(reply.decode()[:1000])
        return reply

    def ask(self, method: str, path: str, **body: Any) -> Any:
        return json.loads(self.exchange(self.request(method, path, **body)).partition(b"\r\n\r\n")[2] or "null")

    def create_quest(self) -> int:
        return int(self.ask("POST", "", file="quest.yaml", test="walkthrough")["id"])


@contextmanager
def server(bench: Bench, *flags: str) -> Iterator[tuple[int, int]]:
    """Gives its port and its process's id. It logs each request, as it does by default."""
    with subprocess.Popen([bench.binary, "serve", "--port", "0", "--root", SCENARIOS, *flags],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            yield int(process.stdout.readline().rpartition(":")[2]), process.pid
        finally:
            process.terminate()


def resident_megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def server_step(bench: Bench) -> Iterator[Row]:
    """the quest's walkthrough over HTTP, a tick a request on a kept connection"""
    times = []
    with server(bench) as (port, _), closing(Client(port)) as client:
        for _ in range(bench.runs):
            request, reply = client.request("POST", f"/{client.create_quest()}/step", ticks=1), b""
            while b'"stop":"over"' not in reply:
                start = time.perf_counter()
                reply = client.exchange(request)
                times.append((time.perf_counter() - start) * 1e6)
    yield figure("a step, median", statistics.median(times), " us", under=150)
    yield figure("a step, 99th percentile", statistics.quantiles(times, n=100)[-1], " us")


def drive(port: int, simulations: list[int], done: threading.Event) -> int:
    """Plays the quests over and over, with statements that are all different. Returns the number of requests."""
    requests = 0
    with closing(Client(port)) as client:
        while not done.is_set():
            for number in simulations:
                requests += 1
                statements = [{"do": f"log 'request {requests} of {number}'"}] if requests % 20 == 0 else []
                reply = client.ask("POST", f"/{number}/step", ticks=100, input=statements, values=["hero.gold"])
                if reply["problems"] or reply["fault"] or reply["failures"]:
                    raise BenchError(f"simulation {number} went wrong: {reply}")
                if reply["stop"] == "over":
                    client.ask("POST", f"/{number}/snapshots/1/restore")
                    client.ask("DELETE", f"/{client.ask('POST', f'/{number}/fork')['id']}")
                    requests += 3
    return requests


def follow(port: int, simulation: int, done: threading.Event) -> int:
    """Returns the number of events."""
    received = b""
    with closing(Client(port)) as client:
        client.socket.sendall(client.request("GET", f"/{simulation}/events/stream"))
        while not done.is_set():
            more = client.socket.recv(1 << 16)
            if not more:
                raise BenchError("the server ended a stream")
            received += more
    return received.count(b"\ndata: ")


def server_load(bench: Bench) -> Iterator[Row]:
    """1,000 live simulations and 64 clients, 16 of them following events, for a minute"""
    done = threading.Event()
    # With few events retained, each simulation's log is full before memory is first read.
    with server(bench, "--max-events", "100") as (port, process), closing(Client(port)) as client:
        quests = [client.create_quest() for _ in range(984)]
        for quest in quests:
            client.ask("POST", f"/{quest}/snapshots")
        monkeys = [client.ask("POST", "", file="monkey.yaml", ticks=10**9)["id"] for _ in range(16)]
        for monkey in monkeys:
            client.ask("POST", f"/{monkey}/run", speed=50)
        with ThreadPoolExecutor(64) as pool:
            drivers = [pool.submit(drive, port, quests[first::48], done) for first in range(48)]
            followers = [pool.submit(follow, port, monkey, done) for monkey in monkeys]
            try:
                time.sleep(LOAD_SECONDS / 2)
                halfway = resident_megabytes(process)
                time.sleep(LOAD_SECONDS / 2)
                at_end = resident_megabytes(process)
            finally:
                done.set()
    errors = [error for future in drivers + followers if (error := future.exception())]
    yield equal(f"errors in {LOAD_SECONDS:g} s", len(errors), 0)
    if errors:
        raise BenchError(str(errors[0]))
    yield figure("requests a second", sum(future.result() for future in drivers) / LOAD_SECONDS, "")
    yield figure("events to the slowest follower", min(future.result() for future in followers), "", at_least=1)
    yield figure("memory at the end", at_end, " MB")
    yield figure("against halfway", at_end / halfway, "x", at_most=1.05)


def fork(bench: Bench) -> Iterator[Row]:
    """a fork of the quest, made and freed through the C ABI"""
    command = embedded(bench, "fork", SCENARIOS / "quest.yaml", "walkthrough")
    yield figure("a fork", min(json.loads(command.run())["microseconds"] for _ in range(bench.runs)), " us", under=10)


def crowd(bench: Bench) -> Iterator[Row]:
    """the crowd, stepped a tick at a time through the C ABI"""
    ours, peer = bench.measure(embedded(bench, "step", WORKLOADS / "crowd.yaml"), bench.peer("crowd"))
    yield timing("C ABI", ours)
    yield timing("C++ peer", peer)
    yield figure("speed against the peer", peer.seconds / ours.seconds, "x", at_least=3)
    yield same_metrics(ours, peer)


CASES = [server_step, server_load, fork, crowd]
