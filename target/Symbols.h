// The names by which compiled code and its surroundings find each other.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace sluice::symbols {

// The linker script of an ELF defines these; firmware defines them for an object.
constexpr llvm::StringLiteral buffers = "sluice_buffers";
constexpr llvm::StringLiteral buffersEnd = "sluice_buffers_end";
constexpr llvm::StringLiteral workspace = "sluice_workspace";
constexpr llvm::StringLiteral workspaceEnd = "sluice_workspace_end";

// The `call` binding. The start function's name ends in `1d`, `2d` or `3d`.
constexpr llvm::StringLiteral dmaStart = "sluice_dma_start_";
constexpr llvm::StringLiteral dmaWait = "sluice_dma_wait";

/// An object's kernel without its argument checks is the kernel's name followed by this.
constexpr llvm::StringLiteral uncheckedSuffix = "_unchecked";

// Only in an ELF.
constexpr llvm::StringLiteral launchBlock = "tohost";
constexpr llvm::StringLiteral launch = "sluice_launch";

/// Follows `.data`, `.rodata` or `.bss` in the name of a section that belongs in DRAM.
constexpr llvm::StringLiteral dramSection = ".sluice_dram";

} // namespace sluice::symbols
