"""Runs a broker, a trainer that follows it and a server, and measures their rate, their freshness and their memory."""

import argparse
import http.client
import json
import re
import shutil
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from sides import BENCH, DATA, SPARROW, sparrow

ROWS = 500_000
TABLES = 26
IDS = 100_000
SETTINGS = ["--set", "publish.every=2s", "--set", "tables.C1.ids=exact", "--set", "metrics.port=0"]
PROBE_SECONDS = 15
WARM_MINUTES = 5
BROKER = """
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:{controller}
listeners=PLAINTEXT://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller}
controller.listener.names=CONTROLLER
log.dirs={logs}
num.partitions=4
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def start(stack: ExitStack, log: Path, *command: object, **pipes: int) -> subprocess.Popen:
    output = stack.enter_context(log.open("w"))
    process = subprocess.Popen([*map(str, command)], text=True, **({"stdout": output, "stderr": output} | pipes))
    stack.callback(process.wait)
    stack.callback(process.terminate)
    return process


def wait_for(log: Path, pattern: str, process: subprocess.Popen) -> str:
    while not (found := re.search(pattern, log.read_text())):
        if process.poll() is not None:
            raise SystemExit(log.read_text())
        time.sleep(0.05)
    return found.group(0)


def start_broker(stack: ExitStack, folder: Path) -> str:
    port = free_port()
    settings = folder / "server.properties"
    settings.write_text(BROKER.format(port=port, controller=free_port(), logs=folder / "topics"))
    process = start(stack, folder / "broker.log", BENCH / "broker", settings)
    wait_for(folder / "broker.log", "Kafka Server started", process)
    return f"127.0.0.1:{port}"


def meter(url: str, name: str) -> float:
    connection = http.client.HTTPConnection(url.split("/")[2])
    connection.request("GET", "/metrics")
    found = re.search(rf"^{name}\S* (\S+)$", connection.getresponse().read().decode(), re.MULTILINE)
    return float(found.group(1)) if found else 0


def anonymous_mib(process: subprocess.Popen) -> float:
    """Resident memory without the pages of mapped files, which the system may drop."""
    return int(re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text()).group(1)) / 1024


def folder_mib(folder: Path) -> float:
    return int(subprocess.run(["du", "-sk", folder], capture_output=True, check=False).stdout.split()[0]) / 1024


class Caller:
    def __init__(self, url: str) -> None:
        self.connection = http.client.HTTPConnection(url.split("/")[2])
        self.requests = self.failures = 0
        self.versions: set[str] = set()

    def score(self, rows: list[dict]) -> list[float]:
        self.connection.request("POST", "/v1/models/model:predict", json.dumps({"instances": rows}))
        reply = self.connection.getresponse()
        body = json.load(reply)
        self.requests += 1
        self.failures += reply.status != 200
        self.versions.add(body.get("model_version"))
        return body.get("predictions", [])

    def load(self, rows: list[dict], done: threading.Event) -> None:
        while not done.wait(0.01):
            self.score(rows)


def freshness(caller: Caller, producer: subprocess.Popen, row: dict, name: str) -> float:
    """The seconds from sending one event with a new id, until that id scores otherwise than one that no event has."""
    sent = time.monotonic()
    print(json.dumps(row | {"C1": name, "label": 1}), file=producer.stdin, flush=True)
    while len(set(caller.score([row | {"C1": name}, row | {"C1": "never"}]))) < 2:
        time.sleep(0.05)
    return time.monotonic() - sent


def measure(stack: ExitStack, folder: Path, log: Path, minutes: float, rate: int) -> dict:
    address = start_broker(stack, folder)
    send = [BENCH / "java", "produce", address, "clicks", log]
    subprocess.run([*map(str, send), "0"], check=True, capture_output=True)
    model, live, said = folder / "model", folder / "live", folder / "train.log"
    train = ["train", f"kafka://{address}/clicks", "--follow", "--label", "label", "--out", model, "--publish", live]
    trainer = start(stack, said, SPARROW, *train, *SETTINGS)
    meters = wait_for(said, r"http://\S+/metrics", trainer)
    marks = []
    for events in (ROWS // 5, ROWS - 1000):
        while (learnt := meter(meters, "sparrow_stream_events_total")) < events:
            time.sleep(0.02)
        marks.append((learnt, time.monotonic()))
    backlog_rate = (marks[1][0] - marks[0][0]) / (marks[1][1] - marks[0][1])

    server = start(stack, folder / "serve.log", SPARROW, "serve", live, "--port", 0)
    url = wait_for(folder / "serve.log", r"http://127\S+\d", server)
    producer = start(stack, folder / "produce.log", *send, rate, stdin=subprocess.PIPE)
    with log.open() as lines:
        names = next(lines).strip().split(",")
        rows = [dict(zip(names, next(lines).strip().split(","), strict=True)) for _ in range(100)]
    # The log comes round again and again, so the model knows its rows by heart, and scores them 0 or 1 whatever the id.
    blank = dict.fromkeys(names)
    loader, prober, done = Caller(url), Caller(url), threading.Event()
    load = threading.Thread(target=loader.load, args=(rows, done), daemon=True)
    load.start()
    delays, sizes = [], []
    began = time.monotonic()
    while time.monotonic() - began < 60 * minutes:
        delays.append(freshness(prober, producer, blank, f"probe-{len(delays)}"))
        sizes.append((anonymous_mib(trainer), anonymous_mib(server), folder_mib(model), folder_mib(live)))
        time.sleep(max(0, began + PROBE_SECONDS * len(delays) - time.monotonic()))
    if not load.is_alive():
        raise SystemExit("The load lost its connection.")
    done.set()
    load.join()
    span = 60 * WARM_MINUTES // PROBE_SECONDS
    spans = [sizes[at : at + span] for at in range(0, len(sizes), span)]
    return {
        "backlog_events_per_second": round(backlog_rate),
        "events": meter(meters, "sparrow_stream_events_total"),
        "held_back": meter(meters, "sparrow_publish_held_back_total"),
        "freshness_seconds": {"median": round(statistics.median(delays), 1), "most": round(max(delays), 1)},
        "requests": loader.requests + prober.requests,
        "failed": loader.failures + prober.failures,
        "versions_served": len(loader.versions),
        "most_mib_in_each_five_minutes": {
            name: [round(max(size[at] for size in part)) for part in spans]
            for at, name in enumerate(("trainer", "server", "model_folder", "published_folder"))
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--rate", type=int, default=2000, help="events a second")
    options = parser.parse_args()
    log = DATA / f"log-{ROWS}-{TABLES}-{IDS}-stream.csv"
    if not log.exists():
        sparrow("generate", "--rows", ROWS, "--tables", TABLES, "--ids", IDS, "--out", log)
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(dir=DATA))
        stack.callback(shutil.rmtree, folder)
        print(json.dumps(measure(stack, folder, log, options.minutes, options.rate), indent=2))


if __name__ == "__main__":
    main()
