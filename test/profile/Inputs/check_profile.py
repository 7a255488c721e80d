"""Holds a profile against the device's counters and its trace against the format; prints both."""

import json
import sys
from pathlib import Path

CAUSES = ["compute", "dma_wait", "memory_pipe", "bank_conflicts", "scalar_issue"]

run, trace = (json.loads(Path(name).read_text()) for name in sys.argv[1:])
profile = run["profile"]
assert profile["cycles"] == run["cycles"]
for key in ["cycles", *CAUSES]:
    assert sum(nest[key] for nest in profile["nests"]) == profile[key], key
assert profile["compute"] - profile["compute_latency"] == run["vector_arithmetic_cycles"]
assert profile["bank_conflicts"] <= run["bank_conflicts"]
for nest in profile["nests"]:
    assert sum(nest[key] for key in CAUSES) == nest["cycles"]
    title = "." * nest["depth"] + nest["name"] + (f" {nest['line']}" if "line" in nest else "")
    print(f"{title}:", ", ".join(f"{key} {nest[key]}" for key in [*CAUSES, "compute_latency"]))
print("lane operations", profile["lane_operations"])

open_slices, open_transfers, waited, moved = [], {}, 0, 0
for event in trace["traceEvents"]:
    assert 0 <= event["ts"] <= run["cycles"] and event["ph"] in "MBEXbeC", event
    if event["ph"] == "B":
        open_slices.append(event)
    elif event["ph"] == "E":
        begin = open_slices.pop()
        assert begin["name"] == event["name"] and begin["ts"] < event["ts"]
    elif event["ph"] == "X":
        waited += event["dur"]
    elif event["ph"] == "b":
        assert open_transfers.setdefault(event["id"], event) is event
    elif event["ph"] == "e":
        begin = open_transfers.pop(event["id"])
        size = begin["args"]["rows"] * begin["args"]["row bytes"]
        moved += size
        print(f"transfer {begin['name']}: {size} bytes in {event['ts'] - begin['ts']} cycles")
assert not open_slices and not open_transfers
assert waited == profile["dma_wait"]
assert moved == run["dma_bytes"] or not run["passed"]
