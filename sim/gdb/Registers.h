// The core's registers as GDB numbers and describes them for RISC-V.
#pragma once

#include "sim/iss/Hart.h"

namespace sluice::gdb {

/// `x0` to `x31`, then `pc`: what a `g` packet holds.
constexpr uint32_t coreRegisters = 33;

std::string targetDescription(const iss::Hart &hart);

/// Empty where there is no such register.
std::vector<uint8_t> readRegister(iss::Hart &hart, uint32_t number);
/// False where there is no such register, or it cannot take this value.
bool writeRegister(iss::Hart &hart, uint32_t number, llvm::ArrayRef<uint8_t> bytes);

} // namespace sluice::gdb
