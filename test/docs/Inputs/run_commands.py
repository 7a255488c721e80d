"""Runs each line of the manual's `sh` blocks that starts one of the project's programs."""

import re
import subprocess
import sys
from pathlib import Path

root, build, scratch = map(Path, sys.argv[1:])
scratch.mkdir()
for folder in ("bench", "examples", "target", "test"):
    (scratch / folder).symlink_to(root / folder)
(scratch / "build").symlink_to(build)

count = 0
for page in [*root.glob("README.md"), *sorted(root.glob("docs/*.md"))]:
    for block in re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        for line in block.replace("\\\n", "").splitlines():
            if re.match(r"(build/bin/)?sluice\b", line):
                print(f"{page.name}: {line}", flush=True)
                subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=scratch, check=True,
                               stdout=subprocess.DEVNULL, timeout=300)
                count += 1
assert count > 0
