"""Judges the compiler with none of this project's models.

Each kernel is compiled for the `call` binding and run by QEMU, and its source is compiled for the
host by upstream's tools. ENGINES and CORES take turns. Kernels take only static arrays.
"""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
UNLIMITED = dict(rank=3, tags=64, alignment=1, max_row_bytes=2**31 - 1, max_count=2**31 - 1,
                 max_stride=2**31 - 1)
ENGINES = [{}, dict(rank=1, max_row_bytes=16384), dict(rank=2, tags=2),
           dict(max_row_bytes=65535, max_count=65535, max_stride=32767), dict(rank=2, alignment=4)]
# An ISA, the length of its registers, and QEMU's words for its vector unit.
CORES = [("rv32imf_zicsr_zve32f", 512, "Zve32f=true,elen=32"),
         ("rv32imafdcv_zba_zbb", 128, "v=true,elen=64"),
         ("rv32imfc_zve32f", 256, "Zve32f=true,elen=32")]
TYPES = {"float": np.float32, "int32_t": np.int32, "int16_t": np.int16, "int8_t": np.int8}


def run(*command, **options):
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE,
                          **options).stdout


def write_target(path, engine, core):
    text = (HERE.parents[1] / "target/profiles/base.toml").read_text()
    keys = "".join(f"{key} = {value}\n" for key, value in engine.items())
    text = re.sub(r"^(rank|tags) = .*\n", "", text, flags=re.M)
    for key, value in dict(isa=f'"{core[0]}"', register_bits=core[1], datapath_bits=128).items():
        text = re.sub(rf"^{key} = .*", f"{key} = {value}", text, flags=re.M)
    path.write_text(text.replace("[dma]\n", f'[dma]\nbinding = "call"\n{keys}'))


def random_arrays(parameters):
    """One array for each pointer of the C prototype; a result is an array of one element."""
    random = np.random.default_rng(1)
    for element, shape in re.findall(r"(\w+) \*\w+(?: /\* (\S+) \*/)?", parameters):
        count = np.prod([int(size) for size in re.findall(r"\d+", shape)], dtype=int)
        if element == "float":
            yield random.uniform(-1, 1, count).astype(np.float32)
        else:
            yield random.integers(-2**31, 2**31, count).astype(TYPES[element])


def run_on_qemu(name, arrays, engine, core, work):
    starts = np.cumsum([0] + [-(-array.nbytes // 64) * 64 for array in arrays])
    pointers = ",".join(f"(void*)(arrays+{start})" for start in starts[:-1])
    macros = {key.upper(): value for key, value in engine.items()}
    macros.update(ARRAY_BYTES=starts[-1], CALL=f"{name}({pointers})",
                  BUFFER_BYTES=f"{name.upper()}_BUFFER_BYTES",
                  WORKSPACE_BYTES=f"{name.upper()}_WORKSPACE_BYTES")
    run("clang-22", "--target=riscv32-unknown-elf", "-march=rv32imf", "-mabi=ilp32f", "-O1",
        "-ffreestanding", "-nostdlib", "-fuse-ld=lld", "-I", work, HERE / "Inputs/linux.c",
        *(f"-D{key}={value}" for key, value in macros.items()), work / "kernel.o",
        "-o", work / "kernel.elf")
    given = b"".join(array.tobytes() + bytes(-array.nbytes % 64) for array in arrays)
    left = run("qemu-riscv32", "-cpu", f"rv32,{core[2]},vext_spec=v1.0,vlen={core[1]}",
               work / "kernel.elf", input=given)
    return [np.frombuffer(left, array.dtype, array.size, start)
            for array, start in zip(arrays, starts)]


def run_on_host(source, name, arrays, returns, work):
    """Changes `arrays`. The source's fastmath flags are dropped, as `--fp strict` ignores them."""
    text = re.sub(r"fastmath<[^>]*>", "", source.read_text())
    lowered = run("mlir-opt", "--lower-affine", "--convert-scf-to-cf",
                  "--convert-func-to-llvm=use-bare-ptr-memref-call-conv", "--convert-to-llvm",
                  "--reconcile-unrealized-casts", input=text.encode())
    library = work / f"{name}.so"
    run("clang-22", "-shared", "-w", "-x", "ir", "-", "-lm", "-o", library,
        input=run("mlir-translate", "--mlir-to-llvmir", input=lowered))
    function = ctypes.CDLL(str(library))[name]
    function.restype = np.ctypeslib.as_ctypes_type(arrays[-1].dtype) if returns else None
    result = function(*(ctypes.c_void_p(array.ctypes.data) for array in arrays))
    if returns:
        arrays[-1][0] = result


def check(source, engine, core, work):
    write_target(work / "target.toml", engine, core)
    run("sluice", "compile", source, "--target", work / "target.toml", "--fp", "strict",
        "--emit", "obj", "-o", work / "kernel.o")
    name, parameters = re.search(r"^int (\w+)\(([^;]*)\);", (work / "kernel.h").read_text(),
                                 re.M).groups()
    expected = list(random_arrays(parameters))
    actual = run_on_qemu(name, expected, engine, core, work)
    run_on_host(source, name, expected, "result0" in parameters, work)
    # Everything is bit for bit, but for what is computed from functions that may be 4 ulp off.
    inexact = re.search(r"math\.(exp|log|tanh|erf|sin|cos)", source.read_text())
    for got, wanted in zip(actual, expected):
        np.testing.assert_allclose(got, wanted, rtol=4e-6 if inexact else 0)


def main():
    work = Path(sys.argv[1]).resolve()
    work.mkdir(parents=True, exist_ok=True)
    for turn, source in enumerate(sys.argv[2:]):
        engine, core = ENGINES[turn % len(ENGINES)], CORES[turn % len(CORES)]
        print(source, engine, core, flush=True)
        check(Path(source), {**UNLIMITED, **engine}, core, work)


if __name__ == "__main__":
    main()
