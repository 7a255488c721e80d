// Random instructions in pieces, for a caller that frames and checks them itself.
#pragma once

#include "sim/Program.h"
#include "sim/iss/VectorMemory.h"
#include "sim/iss/VectorOperation.h"
#include "sim/random/RandomProgram.h"

namespace sluice::random {

/// Its results do not depend on timing, and its code runs at any address.
struct Stream {
  using Words = std::vector<uint32_t>;

  std::vector<sim::Program::Segment> data;
  Words opening; ///< Installs a trap handler and sets every register.
  /// They may leave transfers in flight.
  std::vector<Words> steps;

  std::vector<MemoryRegion> areas; ///< What stores and transfers may change.
  std::vector<RandomProgram::Entry> log;
  MemoryRegion logged, free; ///< Both in the scratchpad.
  bool isComplete = true;    ///< False where the log was full first.
};

/// Scalar, vector and DMA work with little between the instructions, and no log.
Stream drawHazards(const Target &target, uint64_t seed, uint32_t steps);

/// Each operation in each of its forms and widths, `rounds` times, with every result logged.
Stream sweepOperations(const Target &target, uint64_t seed,
                       llvm::ArrayRef<const iss::VectorOperation *> operations, uint32_t rounds);

/// `count` accesses of one kind, with every result logged.
Stream sweepAccesses(const Target &target, uint64_t seed, iss::VectorAccess::Mode mode,
                     bool isStore, uint32_t count);

} // namespace sluice::random
