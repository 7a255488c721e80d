// From an object to a program for the device, with lld in this process.
#pragma once

#include "target/Launch.h"

namespace sluice {

struct LinkRequest {
  llvm::StringRef object;
  uint32_t blockBytes = 0;    ///< The launch block opens the scratchpad; small data follows it.
  uint32_t reservedBytes = 0; ///< The stack grows down from here, and the buffers lie above.
  KernelNeeds needs;
};

/// Nothing here has been compared with the size of a memory.
struct LinkedProgram {
  std::string elf;
  uint32_t codeBytes = 0;
  uint32_t dataBytes = 0;         ///< Of the scratchpad, with the launch block.
  uint32_t libraryStackBytes = 0; ///< For the deepest chain of calls in libgcc and the C library.
  uint64_t dramBytes = 0;         ///< For the globals and the workspace.
};

llvm::Expected<LinkedProgram> linkProgram(const LinkRequest &request, const Target &target);

/// The loadable bytes of a linked program, as `$readmemh` reads them into an array of bytes.
std::string toHex(llvm::StringRef elf);

} // namespace sluice
