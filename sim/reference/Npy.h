// NumPy's .npy format, versions 1.0 to 3.0.
#pragma once

#include "sim/reference/Array.h"

#include "llvm/Support/Error.h"

namespace sluice::reference {

/// Reads either byte order and either axis order. The file's elements must be of `type`'s kind and
/// width, signed or not. An error is a phrase that follows the file's name.
llvm::Expected<Array> parseNpy(llvm::StringRef contents, ScalarType type);

std::string printNpy(const Array &array);

} // namespace sluice::reference
