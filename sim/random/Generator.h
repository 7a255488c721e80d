// The state behind `generate`.
#pragma once

#include "sim/iss/Hart.h"
#include "sim/iss/VectorMemory.h"
#include "sim/iss/VectorOperation.h"
#include "sim/random/Assembler.h"
#include "sim/random/Stream.h"
#include "sim/random/Values.h"

namespace sluice::random {

class Generator {
public:
  Generator(const Target &target, const RandomOptions &options);
  RandomProgram run();

  enum class Style {
    Program,
    Dense, ///< Operands are seldom prepared, so that the drawn instructions meet.
    Sweep, ///< Operands are always prepared, vectors are mostly long, and results are logged.
  };
  /// In place of `run`. `drawStep` calls those below.
  Stream stream(Style wanted, size_t steps, llvm::function_ref<void(size_t)> drawStep);
  void drawOne();
  void sweepOperation(const iss::VectorOperation &operation, uint32_t form, int elementLog);
  iss::Instruction anyAccess();
  /// Runs an access like `model`, if some type and registers make one legal.
  bool tryAccess(iss::Instruction model);

private:
  /// Random instructions write only the registers below these.
  static constexpr uint32_t loopCounter = 28, trapCounter = 29,
                            temporary = Assembler::addressRegister;

  /// Constant data for operands. The first three are also an element's logarithmic size.
  enum Pool { Bytes, Halves, Words, Floats, Masks, Small, PoolCount };

  /// Memory that random loads, stores and transfers use.
  struct Area {
    uint32_t base = 0;
    std::optional<uint32_t> tag; ///< Of a transfer that has it.
  };

  // RandomProgram.cpp
  void layOutMemory();
  std::vector<uint8_t> poolBytes(Pool pool, uint32_t bytes);
  uint32_t emitLinuxEntry(uint32_t body);
  void emitTrapHandler();
  void setAllRegisters();
  void emitEnding();
  bool logs() const { return options.portable || style == Style::Sweep; }
  bool prepares(uint32_t usualChance);
  void draw(uint32_t word);
  uint32_t anyRegister(uint32_t limit = 32);
  uint32_t destination() { return anyRegister(loopCounter); }
  uint32_t registerHolding(uint32_t value);
  uint32_t logAddress(uint32_t bytes, const llvm::Twine &what);
  void logScalar(uint32_t index, bool isFloat = false);
  void logVector(const iss::RegisterGroup &group);
  void readFlags(uint32_t number);
  Area &freeArea(bool mayBeSlow);
  void settle(Area &area);

  // ScalarDraws.cpp
  uint32_t integerOperand();
  uint32_t floatOperand();
  void integerArithmetic();
  void floatArithmetic();
  void scalarMemory();
  void statusRegister();
  void controlFlow();
  void straightLine();
  void undefinedWord();
  void machineMode();
  void transfer();

  // VectorDraws.cpp
  void configure(iss::VectorType wanted);
  iss::VectorType anyType();
  uint32_t groupStart(uint32_t like);
  void refresh(const iss::RegisterGroup &group, Pool pool);
  void prepareMask(iss::Instruction instruction);
  iss::Instruction encode(const iss::VectorOperation &operation, uint32_t form);
  void vectorArithmetic();
  void runArithmetic(const iss::VectorOperation &operation, iss::Instruction instruction);
  void vectorMemory();
  void runAccess(const iss::VectorAccess &access);
  void reservedVector();

  const Target &target;
  RandomOptions options;
  Style style = Style::Program;
  uint32_t registerBytes, areaBytes;
  Dice dice;
  Assembler code;
  RandomProgram program;

  std::vector<sim::Program::Segment> data;
  uint32_t tohost = 0, logNext = 0, logEnd = 0, lastDrawn = 0;
  std::array<uint32_t, PoolCount> pools{};
  /// Offsets for indexed accesses, by the sizes of index and element.
  std::array<std::array<uint32_t, 3>, 3> offsetPools{};
  std::vector<Area> areas;

  iss::VectorType type;
  uint32_t lengthBound = 0; ///< `vl` is no more than this.
  bool mustKeepType = false;
  std::array<uint32_t, 3> recentRegisters{};
};

} // namespace sluice::random
