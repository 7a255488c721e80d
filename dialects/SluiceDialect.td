#ifndef SLUICE_DIALECT_TD
#define SLUICE_DIALECT_TD

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Sluice_Dialect : Dialect {
  let name = "sluice";
  let cppNamespace = "::sluice";
  let summary = "Scratchpad buffers, DMA transfers and length-controlled vector code";
  let extraClassDeclaration = [{
    void addMemoryOps();
    void addModelOps();
    void addScalarOps();
    void addVectorOps();
  }];
  let description = [{
    Memory space 1 is the scratchpad, 2 is tag memory, and any other memref lies in DRAM.
    The `index` operands of these ops fit in 32 bits.
  }];
}

class Sluice_Op<string mnemonic, list<Trait> traits = []> : Op<Sluice_Dialect, mnemonic, traits>;

#endif
