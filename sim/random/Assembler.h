// Builds small programs word by word, and writes them as ELF files.
#pragma once

#include "sim/Program.h"
#include "sim/Trace.h"
#include "sim/iss/Instruction.h"

namespace sluice::random {

/// The fields of an instruction word, in their places.
namespace field {
constexpr uint32_t rd(uint32_t index) { return index << 7; }
constexpr uint32_t funct3(uint32_t value) { return value << 12; }
constexpr uint32_t rs1(uint32_t index) { return index << 15; }
constexpr uint32_t rs2(uint32_t index) { return index << 20; }
constexpr uint32_t unmasked = 1 << 25;
constexpr uint32_t immediateI(uint32_t value) { return value << 20; }
constexpr uint32_t immediateS(uint32_t value) { return value >> 5 << 25 | rd(value & 31); }
constexpr uint32_t offsetB(uint32_t offset) {
  return immediateS((offset & 0x7fe) | (offset >> 11 & 1) | (offset >> 1 & 0x800));
}
constexpr uint32_t offsetJ(uint32_t offset) {
  return (offset >> 20) << 31 | (offset & 0x7fe) << 20 | (offset & 0x800) << 9 |
         (offset & 0xf'f000);
}
/// The `width` field of a vector access to elements of 2^`log` bytes.
constexpr uint32_t vectorWidth(int log) { return funct3(log ? 4 + log : 0); }
} // namespace field

/// An executable with these segments and the symbol `tohost`.
std::vector<uint8_t> link(std::vector<sim::Program::Segment> data, uint32_t entry, uint32_t tohost);

class Assembler {
public:
  explicit Assembler(uint32_t origin) : origin(origin) {}

  uint32_t here() const { return origin + 4 * words.size(); }
  llvm::ArrayRef<uint32_t> contents() const { return words; }
  void emit(uint32_t word) { words.push_back(word); }
  /// The scalar instruction `name` with `fields`.
  void emit(llvm::StringRef name, uint32_t fields);
  /// Adds fields to an instruction that is already there.
  void patch(uint32_t address, uint32_t fields) { words[(address - origin) / 4] |= fields; }

  void immediate(llvm::StringRef name, uint32_t rd, uint32_t rs1, uint32_t value);
  void store(llvm::StringRef name, uint32_t source, uint32_t base, uint32_t offset = 0);
  void constant(uint32_t rd, uint32_t value);
  /// `vl<count>re8.v` or `vs<count>r.v`.
  void wholeRegisters(bool isStore, uint32_t first, uint32_t count, uint32_t base);
  void fence();

  // These overwrite `x30` and `x31`.
  void storeConstant(uint32_t address, uint32_t value);
  void startTransfer(const Target &target, const sim::Transfer &transfer, unsigned rank = 3);
  void waitForTag(const Target &target, uint32_t tag);

  sim::Program::Segment segment() const;
  /// An executable with this code, the segments of `data` and the symbol `tohost`.
  std::vector<uint8_t> link(std::vector<sim::Program::Segment> data, uint32_t entry,
                            uint32_t tohost) const;

  static constexpr uint32_t addressRegister = 30, valueRegister = 31;

private:
  uint32_t origin;
  std::vector<uint32_t> words;
};

} // namespace sluice::random
