// From LLVM IR to RISC-V code, by a short list of passes that leaves vector code as it was written.
#pragma once

#include "target/Target.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace sluice {

/// `ilp32f`, or `ilp32` on a core without floats.
llvm::StringRef abiOf(const Target &target);

/// The part of the target's ISA that the simulator and the RTL have.
std::string modelledIsa(const Target &target);

/// The module's code will keep to `isa`.
std::unique_ptr<llvm::Module> createModule(llvm::LLVMContext &context, const Target &target,
                                           llvm::StringRef isa);

/// A function with this attribute leaves every register but the stack pointer changed.
constexpr llvm::StringLiteral savesNothingAttribute = "sluice-saves-nothing";

/// Removes repeated and dead scalar work.
void simplify(llvm::Module &module, const Target &target);

struct MachineCode {
  std::string bytes;
  uint32_t stackBytes = 0;     ///< The frames of the module's functions, added up.
  uint32_t spilledVectors = 0; ///< Stack slots that hold vector registers.
};

enum class CodeFormat { Object, Assembly };

/// Changes `module`.
MachineCode generateCode(llvm::Module &module, const Target &target, CodeFormat format);

} // namespace sluice
