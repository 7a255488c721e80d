// The data of `memref.global` ops.
#pragma once

#include "lowering/emit/Emitter.h"

namespace sluice::emit {

/// Gives the symbol of the global that a `memref.get_global` names, and defines it on first use.
std::string defineGlobal(Emitter &e, mlir::Operation *getGlobal);

} // namespace sluice::emit
