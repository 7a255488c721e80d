// The instruction tables against LLVM's disassembler, so that nothing is missing or misplaced.
#include "sim/iss/Disassemble.h"
#include "sim/iss/VectorMemory.h"
#include "sim/iss/VectorOperation.h"
#include "sim/random/Assembler.h"

#include "llvm/Support/Regex.h"

#include <gtest/gtest.h>

namespace sluice::iss {
namespace {

using namespace random::field;

TEST(Decode, VectorArithmeticIsExactlyZve32f) {
  // LLVM decodes these under Zve32f, but no element width that it allows makes them legal.
  llvm::Regex needsOtherWidths("^(vfw(add|sub|mul|n?macc|n?msac|red)|vfwcvt\\.(rtz|x|f\\.f)|"
                               "vfncvt\\.(f|rod)|v[sz]ext\\.vf8)");
  int found = 0;
  for (uint32_t bits = 0; bits < 1 << 16; ++bits) {
    // vs2 is v0 or v8, and vd differs from both sources, which keeps LLVM's aliases away.
    Instruction instruction{opcode::vector | bits >> 9 << 25 | rs2(bits >> 5 & 8) |
                            funct3(bits >> 5 & 7) | rs1(bits & 31) | rd(24)};
    if (!instruction.isVectorArithmetic())
      continue;
    std::string text = disassemble(instruction.word);
    const VectorOperation *operation = findVectorOperation(instruction);
    ASSERT_EQ(operation != nullptr, !text.starts_with(".word") && !needsOtherWidths.match(text))
        << text << " " << std::hex << instruction.word;
    bool mayBeAlias = instruction.rs1() == instruction.rs2() || instruction.rs1() % 31 == 0;
    if (operation && !mayBeAlias)
      EXPECT_TRUE(text.starts_with(operation->name)) << text << " is " << operation->name;
    found += operation != nullptr;
  }
  EXPECT_GT(found, 20'000);
}

TEST(Decode, VectorMemoryIsExactlyZve32f) {
  for (uint32_t bits = 0; bits < 1 << 15; ++bits) {
    int widthLog = int(bits & 3);
    Instruction instruction{(bits & 4 ? opcode::storeFloat : opcode::loadFloat) |
                            vectorWidth(widthLog) | bits >> 3 << 20 | rd(8)};
    VectorAccess access(instruction, VectorType::of(std::min(widthLog, 2), 0));
    if (access.mode == VectorAccess::Mode::Indexed && access.data.overlaps(access.indices))
      continue;
    std::string text = disassemble(instruction.word);
    ASSERT_EQ(access.isLegal(), !text.starts_with(".word") && widthLog < 3) << text;
  }
}

TEST(Decode, ScalarOperationsAreExactlyRv32imf) {
  for (uint32_t major : {opcode::load, opcode::store, opcode::immediate, opcode::integer,
                         opcode::branch, opcode::jalr, opcode::floating, opcode::fmadd}) {
    for (uint32_t bits = 0; bits < 1 << 12; ++bits) {
      Instruction instruction{major | bits >> 5 << 25 | rs2(bits >> 3 & 3) | funct3(bits & 7) |
                              rs1(5) | rd(6)};
      bool isFloat = major == opcode::floating || major == opcode::fmadd;
      // A reserved rounding mode traps when the instruction runs.
      if (isFloat && (instruction.funct3() == 5 || instruction.funct3() == 6))
        continue;
      std::string text = disassemble(instruction.word);
      ASSERT_EQ(findScalarDefinition(instruction) != nullptr, !text.starts_with(".word")) << text;
    }
  }
}

} // namespace
} // namespace sluice::iss
