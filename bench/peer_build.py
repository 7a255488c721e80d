"""Compiles a kernel with upstream's MLIR and LLVM alone, into a program that `check` can run."""

import math
import re
import resource
import subprocess
from itertools import accumulate
from pathlib import Path
from typing import Any

from measure import ROOT

TOOLS = Path("/usr/lib/llvm-22/bin")
RUNTIME = ROOT / "bench" / "peer_runtime"
ELEMENT_BYTES = {"f32": 4, "i32": 4, "i16": 2, "i8": 1}
TAG_PAIRS = 32

TO_LLVM = ["--test-math-polynomial-approximation", "--lower-affine", "--convert-scf-to-cf",
           "--convert-math-to-llvm", "--finalize-memref-to-llvm=index-bitwidth=32",
           "--convert-func-to-llvm=index-bitwidth=32 use-bare-ptr-memref-call-conv",
           "--convert-arith-to-llvm=index-bitwidth=32", "--convert-cf-to-llvm=index-bitwidth=32",
           "--reconcile-unrealized-casts"]

ACCESS = r"(%\w+)\[([^\]]*)\]"
TYPE = r"(memref<[^>]*>)"


class Refused(Exception):
    """Upstream's tools gave no program."""


def run(command: list[str | Path], text: str = "") -> str:
    process = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if process.returncode != 0:
        raise Refused(process.stderr)
    return process.stdout


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def apply_passes(source: str, passes: list[str]) -> str:
    return run([TOOLS / "mlir-opt", *passes], source)


class TransferLowering:
    """Upstream has no lowering of its DMA ops. These become calls into runtime.cc."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.tags: dict[str, int] = {}
        self.declarations = [f"func.func private @start_transfer({', '.join(['index'] * 7)})",
                             "func.func private @wait_for_transfer(index)"]

    def emit(self, op: str) -> str:
        name = f"%peer{len(self.lines)}"
        self.lines.append(f"{name} = {op}")
        return name

    def weighted_sum(self, values: list[str], weights: list[int], constant: int = 0) -> str:
        dims = ", ".join(f"d{number}" for number in range(len(values)))
        terms = [f"d{number} * {weight}" for number, weight in enumerate(weights)]
        return self.emit(f"affine.apply affine_map<({dims}) -> "
                         f"({' + '.join([*terms, str(constant)])})>({', '.join(values)})")

    def address(self, array: str, subscripts: str, array_type: str) -> str:
        sizes = shape(array_type)
        strides = [math.prod(sizes[dim + 1:]) * width(array_type) for dim in range(len(sizes))]
        base = self.emit(f"memref.extract_aligned_pointer_as_index {array} : {array_type} -> index")
        return self.weighted_sum([base, *re.findall(r"%[\w#]+", subscripts)], [1, *strides])

    def tag(self, array: str, subscripts: str) -> str:
        pair = self.tags.setdefault(array, len(self.tags) % TAG_PAIRS)
        return self.weighted_sum(subscripts.split(", ")[:1], [1], 2 * pair)

    def start(self, match: re.Match[str]) -> None:
        source, at, target, to, count, tag, slot, stride, row, source_type, target_type = \
            match.groups()
        total, row, stride = (self.weighted_sum([value or count], [width(source_type)])
                              for value in (count, row, stride))
        is_inbound = target_type.endswith(", 1>")
        operands = [self.address(source, at, source_type), self.address(target, to, target_type),
                    total, row, *((stride, row) if is_inbound else (row, stride)),
                    self.tag(tag, slot)]
        self.lines.append(f"func.call @start_transfer({', '.join(operands)}) : "
                          f"({', '.join(['index'] * 7)}) -> ()")

    def lower(self, source: str, has_temporaries_in_dram: bool) -> str:
        start = (rf"dma_start {ACCESS}, {ACCESS}, (%\w+), {ACCESS}(?:, (%\w+), (%\w+))? "
                 rf": {TYPE}, {TYPE}")
        for line in source.splitlines():
            in_dram = has_temporaries_in_dram and not re.search(r", [12]>", line)
            if match := re.search(start, line):
                self.start(match)
            elif match := re.search(rf"dma_wait {ACCESS}", line):
                tag = self.tag(*match.groups())
                self.lines.append(f"func.call @wait_for_transfer({tag}) : (index) -> ()")
            elif in_dram and (match := re.search(rf"(%\w+) = memref.alloc\(\) : {TYPE}", line)):
                name = f"@temporary{len(self.lines)}"
                self.declarations.append(
                    f'memref.global "private" {name} : {match[2]} = dense<0.0> {{alignment = 64}}')
                self.lines.append(f"{match[1]} = memref.get_global {name} : {match[2]}")
            elif not line.endswith(", 2>") and not (in_dram and "memref.dealloc" in line):
                self.lines.append(line)
        lowered = "\n".join(self.lines).replace("module {", "\n".join(["module {",
                                                                      *self.declarations]), 1)
        return lowered.replace(", 1>", ">")


def shape(array_type: str) -> list[int]:
    return [int(size) for size in re.findall(r"(\d+)x", array_type)]


def width(array_type: str) -> int:
    return ELEMENT_BYTES[re.findall(r"[fi]\d+", array_type)[0]]


class PeerCompiler:
    """For kernels whose arguments are arrays of static shape."""

    def __init__(self, device: dict[str, Any], scratchpad: int, folder: Path) -> None:
        self.device, self.scratchpad, self.folder = device, scratchpad, folder
        bits = device["vector"]["register_bits"]
        self.clang: list[str | Path] = [
            TOOLS / "clang", "--target=riscv32-unknown-elf", f"-march={device['core']['isa']}",
            "-mabi=ilp32f", f"-mrvv-vector-bits={bits}", "-mtune=sifive-7-series", "-O3",
            "-ffp-contract=fast", "-Wno-override-module", "-fdata-sections"]

    def build_runtime(self, source: str) -> None:
        header = source[source.index("func.func"):].splitlines()[0]
        types = re.findall(TYPE, header)
        arrays = len(types)
        is_resident = ", 1>" in header
        start = (self.device["scratchpad"]["base"] + self.scratchpad if is_resident
                 else self.device["dram"]["base"] + self.device["dram"]["bytes"] // 2)
        addresses = accumulate((math.prod(shape(array)) * width(array) // 64 * 64 + 64
                                for array in types[:-1]), initial=start)
        run([*self.clang, "-std=c++20", "-ffreestanding", "-fno-exceptions", f"-I{ROOT}",
             f"-DDMA_BASE={self.device['dma']['base']}", f"-DARRAYS={arrays}",
             f"-DADDRESSES={','.join(map(str, addresses))}",
             f"-DPARAMETERS={','.join(['void *'] * arrays)}",
             f"-DRETURNS={int('->' in header)}", "-c", "-emit-llvm",
             RUNTIME / "runtime.cc", "-o", self.folder / "runtime.bc"])

    def to_llvm(self, scheduled: str, has_temporaries_in_dram: bool) -> str:
        """`scheduled` has been through --lower-affine."""
        def as_kernel(header: re.Match[str]) -> str:
            return "func.func @kernel" + re.sub(TYPE, r"\1 {llvm.noalias}", header[1])

        source = re.sub(r"func.func @\w+(\(.*\))", as_kernel, scheduled, count=1)
        source = TransferLowering().lower(source, has_temporaries_in_dram)
        code = run([TOOLS / "mlir-translate", "--mlir-to-llvmir"], apply_passes(source, TO_LLVM))
        code = code.replace("@malloc", "@allocate").replace("@free", "@release")
        scale = self.device["vector"]["register_bits"] // 64
        return re.sub(r"(define .* @kernel\(.*\)) \{",
                      rf'\1 noinline vscale_range({scale},{scale}) "tune-cpu"="sifive-7-series" {{',
                      code)

    def build(self, code: str, flags: list[str], program: Path) -> None:
        # A call of memset or memcpy costs more than the short loop that it would replace.
        run([*self.clang, *flags, "-mllvm", "-disable-loop-idiom-all", "-Xclang",
             "-mlink-bitcode-file", "-Xclang", self.folder / "runtime.bc", "-c", "-x", "ir", "-",
             "-o", self.folder / "kernel.o"], code)
        symbols = {"Code": self.device["code"]["base"], "Dram": self.device["dram"]["base"],
                   "Scratchpad": self.device["scratchpad"]["base"], "Limit": self.scratchpad}
        run([TOOLS / "ld.lld", *(f"--defsym=memory{name}={at}" for name, at in symbols.items()),
             "-T", RUNTIME / "link.ld", self.folder / "kernel.o", "-o", program])
