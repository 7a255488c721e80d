"""Swaps two of the input's elements in an ELF file, which leaves their sum as it was."""

import struct
import sys
from pathlib import Path

elf = Path(sys.argv[1]).read_bytes()
pair = struct.pack("<2i", 4321, 4322)
assert elf.count(pair) == 1
Path(sys.argv[2]).write_bytes(elf.replace(pair, struct.pack("<2i", 4322, 4321)))
