// Instruction words: their fields, and the tables that give them meaning.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>

namespace sluice::iss {

class Hart;
struct VectorOperation;

namespace opcode {
constexpr uint32_t load = 0x03, loadFloat = 0x07, fence = 0x0f, immediate = 0x13, auipc = 0x17,
                   store = 0x23, storeFloat = 0x27, integer = 0x33, lui = 0x37, fmadd = 0x43,
                   fmsub = 0x47, fnmsub = 0x4b, fnmadd = 0x4f, floating = 0x53, vector = 0x57,
                   branch = 0x63, jalr = 0x67, jal = 0x6f, system = 0x73;
} // namespace opcode

struct Instruction {
  uint32_t word = 0;

  uint32_t field(unsigned low, unsigned bits) const { return word >> low & ((1U << bits) - 1); }
  /// The sign bit, extended down to bit `low`.
  uint32_t signFrom(unsigned low) const { return uint32_t(int32_t(word) >> 31) << low; }

  uint32_t opcode() const { return field(0, 7); }
  uint32_t rd() const { return field(7, 5); }
  uint32_t funct3() const { return field(12, 3); }
  uint32_t rs1() const { return field(15, 5); }
  uint32_t rs2() const { return field(20, 5); }
  uint32_t rs3() const { return field(27, 5); }
  uint32_t csr() const { return field(20, 12); }
  uint32_t funct6() const { return field(26, 6); }
  bool masked() const { return !field(25, 1); }

  uint32_t immediateI() const { return signFrom(11) | field(20, 11); }
  uint32_t immediateS() const { return signFrom(11) | field(25, 6) << 5 | rd(); }
  uint32_t immediateU() const { return word & ~0xfffU; }
  uint32_t offsetB() const {
    return signFrom(12) | field(7, 1) << 11 | field(25, 6) << 5 | field(8, 4) << 1;
  }
  uint32_t offsetJ() const {
    return signFrom(20) | field(12, 8) << 12 | field(20, 1) << 11 | field(21, 10) << 1;
  }

  bool isVectorMemory() const {
    return (opcode() == opcode::loadFloat || opcode() == opcode::storeFloat) &&
           (funct3() == 0 || funct3() > 4);
  }
  bool isVectorArithmetic() const { return opcode() == opcode::vector && funct3() != 7; }
  /// Whether the vector unit runs it, which `vsetvl` and its kin do not need.
  bool isVector() const { return isVectorMemory() || isVectorArithmetic(); }
};

struct Decoded;
using Execute = void (*)(Hart &, Decoded &);

/// An entry of the decoded-instruction cache.
struct Decoded : Instruction {
  /// The last `vtype` under which a vector instruction was found legal; no `vtype` is all ones.
  uint32_t legalType = ~0U;
  Execute execute = nullptr;
  const VectorOperation *operation = nullptr;
};

struct Encoding {
  uint32_t match = 0;
  uint32_t mask = 0;
};

struct ScalarDefinition {
  const char *name;
  Encoding encoding;
  Execute execute;
};

/// Every instruction but vector arithmetic, loads and stores.
llvm::ArrayRef<ScalarDefinition> scalarDefinitions();
const ScalarDefinition *findScalarDefinition(Instruction instruction);

} // namespace sluice::iss
