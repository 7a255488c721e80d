"""Compiles a kernel with upstream's MLIR and LLVM, into a program that `check` can run."""

import math
import re
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from cost import Command, Cost, run
from measure import ROOT, Bench

TOOLS = Path("/usr/lib/llvm-22/bin")
RUNTIME = ROOT / "bench" / "peer_runtime"
DMA_TOOL = "sluice-peer-dma"
WRONG, TOO_LARGE = 2, 3  # That tool's exit statuses.
TYPE = r"(memref<[^>]*>)"

CLEAN_UP = ["--affine-loop-normalize", "--canonicalize", "--affine-scalrep",
            "--affine-loop-invariant-code-motion", "--canonicalize", "--cse"]
TO_LLVM = ["--test-math-polynomial-approximation", "--lower-affine", "--convert-scf-to-cf",
           "--convert-math-to-llvm", "--finalize-memref-to-llvm=index-bitwidth=32",
           "--convert-func-to-llvm=index-bitwidth=32 use-bare-ptr-memref-call-conv",
           "--convert-arith-to-llvm=index-bitwidth=32", "--convert-cf-to-llvm=index-bitwidth=32",
           "--reconcile-unrealized-casts"]


@dataclass(frozen=True)
class Lowered:
    code: str  # LLVM IR.
    bitcode: list[Path]  # What it is linked with.
    cost: Cost  # Of upstream's tools alone.


def array_bytes(array_type: str) -> int:
    *sizes, bits = (int(number) for number in re.findall(r"\d+", array_type.split(",")[0]))
    return math.prod(sizes) * bits // 8


def make_temporaries_static(source: str) -> str:
    """The device has no heap."""
    declarations: list[str] = []

    def as_global(alloc: re.Match[str]) -> str:
        name = f"@temporary{len(declarations)}"
        declarations.append(f'memref.global "private" {name} : {alloc[1]} = dense<0.0> '
                            "{alignment = 64}\n")
        return f"memref.get_global {name} : {alloc[1]}"

    source = re.sub(rf"memref.alloc\(\) : {TYPE}", as_global, source)
    source = re.sub(r"memref.dealloc .*", "", source)
    return source.replace("func.func", "".join(declarations) + "func.func", 1)


class PeerCompiler:
    """For kernels whose arguments are arrays of static shape, all in DRAM or all resident."""

    def __init__(self, bench: Bench, source: str, scratchpad: int, folder: Path) -> None:
        self.bench, self.source, self.folder = bench, source, folder
        self.signature = source[source.index("func.func"):].splitlines()[0]
        self.is_resident = ", 1>" in self.signature
        self.scratchpad = scratchpad
        self.stack = scratchpad // 64 * 3
        self.clang: Command = [
            TOOLS / "clang", "--target=riscv32-unknown-elf", "-mabi=ilp32f",
            f"-march={bench.device['core']['isa']}",
            f"-mrvv-vector-bits={bench.device['vector']['register_bits']}",
            "-mtune=sifive-7-series", "-O3", "-ffp-contract=fast", "-Wno-override-module"]
        self.runtime = self.build_runtime()
        self.lowerings = 0

    def build_runtime(self) -> Path:
        device, types = self.bench.device, re.findall(TYPE, self.signature)
        start = (device["scratchpad"]["base"] + self.scratchpad if self.is_resident
                 else device["dram"]["base"] + device["dram"]["bytes"] // 2)
        addresses = accumulate((array_bytes(array) // 64 * 64 + 64 for array in types[:-1]),
                               initial=start)
        runtime = self.folder / "runtime.bc"
        run([*self.clang, "-std=c++20", "-ffreestanding", "-fno-exceptions",
             f"-DARRAYS={len(types)}", f"-DADDRESSES={','.join(map(str, addresses))}",
             f"-DPARAMETERS={','.join(['void *'] * len(types))}",
             f"-DRETURNS={int('->' in self.signature)}", "-c", "-emit-llvm",
             RUNTIME / "runtime.cc", "-o", runtime])
        return runtime

    def schedule(self, passes: list[str]) -> tuple[str, Cost]:
        return run([TOOLS / "mlir-opt", *passes, *CLEAN_UP], self.source)

    def lower(self, scheduled: str, cost: Cost) -> Lowered:
        bitcode = [self.runtime]
        if not self.is_resident:
            self.lowerings += 1
            bitcode.append(self.folder / f"dma{self.lowerings}.bc")
            path = self.folder / "scheduled.mlir"
            path.write_text(scheduled)
            scheduled, _ = run([self.bench.build / "bin" / DMA_TOOL, path, "--target",
                                self.bench.target, f"--reserve={self.stack}",
                                f"--bitcode={bitcode[-1]}"])

        def as_kernel(header: re.Match[str]) -> str:
            return "func.func @kernel" + re.sub(TYPE, r"\1 {llvm.noalias}", header[1])

        source = re.sub(r"func.func @\w+(\(.*\))", as_kernel, scheduled, count=1)
        source = make_temporaries_static(source).replace(", 1>", ">")
        source, converting = run([TOOLS / "mlir-opt", *TO_LLVM], source)
        code, translating = run([TOOLS / "mlir-translate", "--mlir-to-llvmir"], source)
        scale = self.bench.device["vector"]["register_bits"] // 64
        code = re.sub(r"(define .* @kernel\(.*\)) \{",
                      rf'\1 noinline vscale_range({scale},{scale}) "tune-cpu"="sifive-7-series" {{',
                      code)
        return Lowered(code, bitcode, cost + converting + translating)

    def build(self, lowered: Lowered, flags: list[str], program: Path) -> Cost:
        """Gives the cost of all of upstream's tools, from the source to `program`."""
        links = [word for path in lowered.bitcode
                 for word in ("-Xclang", "-mlink-bitcode-file", "-Xclang", str(path))]
        # A call of memset or memcpy costs more than the short loop that it would replace.
        _, compiling = run([*self.clang, *flags, "-mllvm", "-disable-loop-idiom-all", *links, "-c",
                            "-x", "ir", "-", "-o", self.folder / "kernel.o"], lowered.code)
        code, scratchpad, dram = (self.bench.device[memory]["base"]
                                  for memory in ("code", "scratchpad", "dram"))
        symbols = {"memoryCode": code, "memoryScratchpad": scratchpad,
                   "sluice_buffers": scratchpad + self.stack,
                   "memoryTemporaries": scratchpad + self.stack if self.is_resident else dram}
        _, linking = run([TOOLS / "ld.lld", *(f"--defsym={name}={at}"
                                              for name, at in symbols.items()),
                          "-T", RUNTIME / "link.ld", self.folder / "kernel.o", "-o", program])
        return lowered.cost + compiling + linking
