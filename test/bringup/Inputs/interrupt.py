"""Stops a long soak once it has some results, and reads what it left."""

import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

STREAMS = 2000


def passed(path):
    return len(ElementTree.parse(path).findall(".//system-out")) if path.exists() else 0


for number, status in ((signal.SIGTERM, 128 + signal.SIGTERM), (signal.SIGKILL, -signal.SIGKILL)):
    path = Path(sys.argv[1]) / f"{number.name}.xml"
    run = subprocess.Popen(["sluice", "bringup", "--sim", "iss", "--only", "soak", "--soak",
                            str(STREAMS), "--jobs", "2", "--junit", path],
                           stdout=subprocess.PIPE, text=True)
    while (seen := passed(path)) < 3:
        assert run.poll() is None
        time.sleep(0.05)
    run.send_signal(number)
    summary, _ = run.communicate()
    assert run.returncode == status, run.returncode
    assert ("INTERRUPTED" in summary) == (number == signal.SIGTERM), summary
    root = ElementTree.parse(path).getroot()
    assert seen <= passed(path) < STREAMS
    assert int(root.get("tests")) == STREAMS == passed(path) + int(root.get("skipped"))
