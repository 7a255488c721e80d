"""Plants faults in a copy of the RTL. $FAULT selects one, so they share a model."""

import sys
from pathlib import Path

rtl = Path(sys.argv[1])
FAULTS = [
    ("core/sluice_core.sv", "return a ^ b;", "return a ^ b ^ word_t'(@ && a[31]);"),
    ("dma/sluice_dma_splitter.sv", "row_ends = left <= bytes;", "row_ends = left <= bytes + @;"),
    ("vector/sluice_memory_issue.sv", "(op_i.store || (data_rows &",
     "(op_i.store || @ || (data_rows &"),
]
for number, (name, good, bad) in enumerate(FAULTS, 1):
    source = (rtl / name).read_text()
    assert source.count(good) == 1, good
    (rtl / name).write_text(source.replace(good, bad.replace("@", f"(fault_pkg::n == {number})")))
(rtl / "fault_pkg.sv").write_text(
    'package fault_pkg; int n = $c32("std::atoi(std::getenv(\\"FAULT\\"))"); endpackage\n')
(rtl / "sluice.f").write_text("fault_pkg.sv\n" + (rtl / "sluice.f").read_text())
