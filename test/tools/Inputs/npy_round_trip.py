"""Passes arrays through `sluice run` in each form that NumPy saves, and compares what returns."""

import subprocess
import sys
from pathlib import Path

import numpy as np

scratch = Path(sys.argv[1])
scratch.mkdir(parents=True, exist_ok=True)
random = np.random.default_rng(1)
box = random.integers(-100, 100, (3, 4, 5))

# The element type in MLIR, the array, and the version of the format.
cases = [
    ("f32", box.astype("<f4") / 8, (1, 0)),
    ("f32", box.astype(">f4"), (2, 0)),
    ("f64", np.asfortranarray(box.astype(">f8")), (3, 0)),
    ("f16", box.astype("f2"), None),
    ("i32", np.asfortranarray(box.astype("i4")), None),
    ("i16", box.astype(">i2").transpose(1, 0, 2)[::2], None),
    ("i8", box.astype("u1"), None),
    ("i64", box.astype("i8") << 40, None),
    ("i1", box > 0, None),
    ("i32", np.array(-7, "i4"), None),
    ("f32", np.zeros((0, 3), "f4", order="F"), None),
]

parameters, paths = [], []
for number, (element, array, version) in enumerate(cases):
    parameters.append(f"%a{number}: memref<{'?x' * array.ndim}{element}>")
    paths.append(scratch / f"in {number}.npy")
    with paths[-1].open("wb") as file:
        np.lib.format.write_array(file, array, version)

kernel = scratch / "keep.mlir"
kernel.write_text(f"func.func @keep({', '.join(parameters)}) {{ return }}")
subprocess.run(["sluice", "run", kernel, *paths, "--sim", "iss", "--out", scratch / "out"],
               check=True)

for number, (_, array, _) in enumerate(cases):
    returned = np.load(scratch / "out" / f"arg{number}.npy")
    assert returned.dtype == array.dtype.newbyteorder("<"), number
    assert np.array_equal(returned, array), number
