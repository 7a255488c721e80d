"""Runs a compiler's tools, and measures their processor time and memory."""

import functools
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float = 0
    peak_bytes: int = 0

    def __add__(self, later: "Cost") -> "Cost":
        return Cost(self.seconds + later.seconds, max(self.peak_bytes, later.peak_bytes))


class ToolFailed(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def run_whole(command: Command, text: str = "") -> tuple[str, Cost]:
    # Only `wait4` gives the usage of one child, and files cannot fill up while it waits.
    with (tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as output,
          tempfile.TemporaryFile("w+") as errors):
        given.write(text)
        given.seek(0)
        process = subprocess.Popen(command, stdin=given, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise ToolFailed(process.returncode, errors.read())
        return output.read(), Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


@functools.cache
def start_up_seconds(tool: str | Path) -> float:
    return min(run_whole([tool, "--version"])[1].seconds for _ in range(5))


def run(command: Command, text: str = "") -> tuple[str, Cost]:
    """The time leaves out loading the tool, which would count against a pipeline of several."""
    output, cost = run_whole(command, text)
    return output, Cost(max(cost.seconds - start_up_seconds(command[0]), 0), cost.peak_bytes)
