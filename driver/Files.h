// Writing results so that no reader ever sees half of them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace sluice::driver {

struct File {
  std::string path; ///< `-` is standard output.
  std::string contents;
};

/// Standard output, a pipe or a device: it is written in place, never replaced.
bool isStream(llvm::StringRef path);

/// Each file replaces its old version at once, or not at all; a link is written through.
/// An error reads `path: error: cause`.
llvm::Error writeFiles(llvm::ArrayRef<File> files);

} // namespace sluice::driver
