#include "sim/iss/Disassemble.h"

#include "sim/iss/XdmaUnit.h"

#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "llvm/Support/FormatVariadic.h"

namespace sluice::iss {

std::string disassemble(uint32_t word) {
  if (std::optional<std::string> text = XdmaUnit::disassemble({word}))
    return *text;
  static const std::unique_ptr<void, void (*)(void *)> context = [] {
    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTargetMC();
    LLVMInitializeRISCVDisassembler();
    return std::unique_ptr<void, void (*)(void *)>(
        LLVMCreateDisasmCPUFeatures("riscv32", "", "+m,+f,+zicsr,+zifencei,+zve32f", nullptr, 0,
                                    nullptr, nullptr),
        LLVMDisasmDispose);
  }();
  auto bytes = std::bit_cast<std::array<uint8_t, 4>>(word);
  std::array<char, 96> buffer{};
  if (LLVMDisasmInstruction(context.get(), bytes.data(), bytes.size(), 0, buffer.data(),
                            buffer.size()) != bytes.size())
    return llvm::formatv(".word {0:x8}", word);
  std::string text = llvm::StringRef(buffer.data()).trim().str();
  llvm::replace(text, '\t', ' ');
  return text;
}

} // namespace sluice::iss
