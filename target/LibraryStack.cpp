#include "target/LibraryStack.h"

#include "llvm/Support/Endian.h"

#include <map>

using namespace llvm;

namespace sluice {
namespace {

/// The fields of a 32-bit RISC-V instruction. The libraries have no compressed ones.
struct Instruction {
  enum Opcode { addImmediate = 0x13, auipc = 0x17, jalr = 0x67, jal = 0x6f };
  static constexpr uint32_t stackPointer = 2, alternateLink = 5;

  uint32_t field(unsigned low, unsigned count) const { return (word >> low) & ((1U << count) - 1); }
  uint32_t opcode() const { return field(0, 7); }
  uint32_t destination() const { return field(7, 5); }
  int32_t immediate() const { return SignExtend32<12>(field(20, 12)); }
  int32_t jumpOffset() const {
    return SignExtend32<21>(field(31, 1) << 20 | field(12, 8) << 12 | field(20, 1) << 11 |
                            field(21, 10) << 1);
  }
  bool growsStack() const {
    return opcode() == addImmediate && field(12, 3) == 0 && destination() == stackPointer &&
           field(15, 5) == stackPointer && immediate() < 0;
  }

  uint32_t word;
};

struct Function {
  uint32_t frameBytes = 0;
  std::vector<uint32_t> callees; ///< Addresses inside them.
  std::optional<uint32_t> depth;
};

/// By start address.
using Functions = std::map<uint32_t, Function>;

Function &functionAt(Functions &functions, uint32_t address) {
  return std::prev(functions.upper_bound(address))->second;
}

void scan(StringRef code, uint32_t base, Functions &functions) {
  // A call linked through t0 goes to `__riscv_save_N`, which leaves up to 13 registers pushed.
  constexpr uint32_t savedRegisterBytes = 64;
  Instruction previous{0};
  for (size_t at = 0; at + 4 <= code.size(); at += 4) {
    Instruction instruction{support::endian::read32le(code.data() + at)};
    uint32_t address = base + at;
    Function &function = functionAt(functions, address);
    std::optional<uint32_t> callee;
    if (instruction.growsStack())
      function.frameBytes -= instruction.immediate();
    else if (instruction.opcode() == Instruction::jal)
      callee = address + instruction.jumpOffset();
    else if (instruction.opcode() == Instruction::jalr && previous.opcode() == Instruction::auipc)
      callee = address - 4 + (previous.field(12, 20) << 12) + instruction.immediate();
    if (callee && instruction.destination() == Instruction::alternateLink)
      function.frameBytes += savedRegisterBytes;
    else if (callee)
      function.callees.push_back(*callee);
    previous = instruction;
  }
}

uint32_t depthOf(Functions &functions, Function &function) {
  if (function.depth)
    return *function.depth;
  // The libraries do not recurse, so a way back to this function is a jump within its frame.
  function.depth = 0;
  uint32_t below = 0;
  for (uint32_t callee : function.callees)
    below = std::max(below, depthOf(functions, functionAt(functions, callee)));
  return *(function.depth = function.frameBytes + below);
}

} // namespace

uint32_t libraryStackBytes(const object::ELF32LEObjectFile &program) {
  Functions functions{{0, {}}};
  for (const object::ELFSymbolRef &symbol : program.symbols())
    if (symbol.getELFType() == ELF::STT_FUNC)
      functions.try_emplace(cantFail(symbol.getAddress()));
  for (const object::SectionRef &section : program.sections())
    if (cantFail(section.getName()) == ".library")
      scan(cantFail(section.getContents()), section.getAddress(), functions);
  uint32_t deepest = 0;
  for (Function &function : make_second_range(functions))
    deepest = std::max(deepest, depthOf(functions, function));
  return deepest;
}

} // namespace sluice
