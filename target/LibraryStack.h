// How much stack the library functions in a linked program can take.
#pragma once

#include "llvm/Object/ELFObjectFile.h"

namespace sluice {

/// Reads the frames and the calls of the functions in the section `.library` from their code.
uint32_t libraryStackBytes(const llvm::object::ELF32LEObjectFile &program);

} // namespace sluice
