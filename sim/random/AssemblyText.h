// Instruction words from assembly text, by LLVM's assembler.
#pragma once

#include "llvm/Support/FormatVariadic.h"

#include <vector>

namespace sluice::random {

/// `pattern` need not use all of `values`.
template <typename... Values>
std::string text(const char *pattern, const Values &...values) {
  return llvm::formatv(/*Validate=*/false, pattern, values...);
}

/// For the project's own text, so a mistake in it is fatal. `;` separates instructions.
std::vector<uint32_t> assemble(llvm::StringRef assembly);

} // namespace sluice::random
