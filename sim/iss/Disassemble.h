#pragma once

#include <cstdint>
#include <string>

namespace sluice::iss {

/// LLVM's text for an instruction, or `.word` and its bits where LLVM knows none.
std::string disassemble(uint32_t word);

} // namespace sluice::iss
