"""An adapter for the tests of `check`: it passes on the reference's answers, with one misdeed.

Usage: fake_adapter.py PROGRAM MISDEED [ARGUMENT]. Most misdeeds strike the case `flip/3` only.
A JSON object as the last argument changes the greeting.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

program, misdeed, *arguments = sys.argv[1:]
reference = subprocess.Popen([program, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
assert reference.stdin and reference.stdout


def say(line: object) -> None:
    print(line if isinstance(line, str) else json.dumps(line), flush=True)


def spoil_every_case(case: dict[str, Any], answer: dict[str, Any]) -> None:
    for step, entry in zip(case["steps"], answer["steps"], strict=True):
        if misdeed == "null-values" and "values" in entry:
            entry["values"] = [None] * len(entry["values"])
        if misdeed.startswith("declines") and step["op"] in arguments:
            entry.update(kind="unsupported", reason="not today")
        if misdeed == "refuses" and step["op"] in arguments and entry["kind"] != "error":
            entry.update(kind="error", type="RuntimeError", message="<b>no</b> \x1b[31m")
        if misdeed.startswith("strides") and step["op"] == "flip" and "strides" in entry:
            entry["strides"] = [2 * stride for stride in entry["strides"]]
        if misdeed == "lazy" and "observe" in case and "values" in entry:
            entry["values"][0] += 1


def strike(answer: dict[str, Any]) -> object:
    """Does the misdeed, and returns the line to print."""
    if misdeed == "crashes":
        print("the last words", file=sys.stderr, flush=True)
        os.kill(os.getpid(), signal.SIGKILL)
    if misdeed == "hangs":
        for note in arguments:
            grandchild = subprocess.Popen(["sleep", "600"])
            Path(note + ".new").write_text(f"{os.getpid()} {grandchild.pid}")
            Path(note + ".new").rename(note)
        time.sleep(600)
    if misdeed == "noise":
        say("debug: got here")
    while misdeed == "endless":
        sys.stdout.write('{"id": "' + "x" * 2**20)
    if misdeed.endswith("wrong"):
        answer["steps"][0]["values"][0] += 1
    if misdeed == "bad-entry":
        answer["steps"][0]["sizes"] = "big"
    replacements = {
        "cut-short": json.dumps(answer)[:40],
        "out-of-order": {**answer, "id": "flip/4"},
        "null": "null",
        "null-steps": {**answer, "steps": [None]},
    }
    return replacements.get(misdeed, answer)


greeting = json.loads(reference.stdout.readline())
greeting["name"] = "fake"
if arguments and arguments[-1].startswith("{"):
    greeting.update(json.loads(arguments[-1]))
say(greeting)
if misdeed == "deaf":
    time.sleep(600)

for count, line in enumerate(sys.stdin.buffer, 1):
    reference.stdin.write(line)
    reference.stdin.flush()
    case, answer = json.loads(line), json.loads(reference.stdout.readline())
    if misdeed == "dies-later" and case["id"] == "flip/3" and count > 1:
        os._exit(3)
    if misdeed.endswith("-in") and any(step["op"] in arguments for step in case["steps"]):
        time.sleep(600 if misdeed == "hangs-in" else 0)
        os._exit(3)
    if misdeed == "logs":
        with Path(arguments[0]).open("a") as log:
            print(os.getpid(), case["id"], file=log)
    spoil_every_case(case, answer)
    stops_reading = misdeed == "stops-reading" and case["id"] == "flip/3"
    if stops_reading:
        with contextlib.suppress(OSError):
            os.close(0)
        time.sleep(600)
    say(strike(answer) if case["id"] == "flip/3" else answer)
