"""Prints a page's text and named parts. With --browser: as Chromium has parsed and laid it out."""

import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

PLAIN_TAGS = set("html head meta style title body h1 h2 p dl div dt dd table tbody tr th td span i "
                 "svg rect text path circle section ul li pre".split())

# Runs in a page around the report, which itself allows no script.
MEASURE = """<iframe src="%s" width="1200" height="800" onload="
  const page = this.contentDocument, boxes = [];
  for (const chart of page.querySelectorAll('svg')) {
    const drawn = chart.getBBox(), view = chart.viewBox.baseVal;
    boxes.push(chart.clientHeight > 100 && drawn.width > view.width / 2 && drawn.x >= 0 &&
               drawn.x + drawn.width <= view.width && drawn.y + drawn.height <= view.height);
  }
  document.title = boxes + ' ' + (page.documentElement.scrollWidth <= 1200)"></iframe>"""


class Reader(HTMLParser):
    tag = ""

    def handle_starttag(self, tag, attrs):
        assert tag in PLAIN_TAGS, tag
        for name, value in attrs:
            assert name not in ("src", "href") and not name.startswith("on"), name
            assert not re.search(r"\b(nan|inf)\b", value, re.IGNORECASE), value
            if name == "id":
                print(tag, value)
        self.tag = self.tag if tag == "i" else tag

    def handle_data(self, data):
        if data.strip() and self.tag != "style":
            print(f"{self.tag}: {data.strip()}")


def browse(path):
    command = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
               "--disable-background-networking", "--disable-component-update", "--disable-sync",
               f"--user-data-dir={path.parent}/browser", "--allow-file-access-from-files",
               *["--no-sandbox"] * (os.geteuid() == 0), "--dump-dom", path.as_uri()]
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=120).stdout


page = Path(sys.argv[1]).resolve()
if "--browser" in sys.argv:
    frame = page.with_name("frame.html")
    frame.write_text(MEASURE % page.name)
    layout = browse(frame)
    assert "<title>true,true,true true</title>" in layout, layout
    Reader().feed(browse(page))
else:
    Reader().feed(page.read_text())
