// Snitch's Xdma instructions, in front of the DMA engine.
#pragma once

#include "sim/Trace.h"
#include "sim/iss/Instruction.h"

#include "llvm/ADT/SmallSet.h"

#include <deque>
#include <optional>
#include <string>

namespace sluice::iss {

/// One channel, whose transfers finish in order and as late as they can: the oldest does when one
/// instruction reads the status twice with no progress between. So a wait reveals no more than it
/// asked for, and the sanitizer holds every later transfer to be in flight.
class XdmaUnit {
public:
  /// What `completed_id` and `next_id` are after a reset.
  struct Numbering {
    uint32_t completed = 1, next = 2;
  };

  /// Nothing for a word that is no Xdma instruction.
  static std::optional<std::string> disassemble(Instruction instruction);
  static void execute(Hart &hart, Decoded &instruction);

  void reset();
  bool isBusy() const { return !queue.empty(); }

  Numbering numbering;

private:
  void start(Hart &hart, Instruction instruction, uint32_t config);
  void readStatus(Hart &hart, Instruction instruction, uint32_t status);
  void finishOldest(Hart &hart);

  sim::Transfer fields;
  bool isSourceFar = false, isDestinationFar = false; ///< Beyond 32 bits.
  std::deque<sim::Transfer> queue;
  uint32_t finished = 0;
  llvm::SmallSet<uint32_t, 4> pollers;
};

} // namespace sluice::iss
