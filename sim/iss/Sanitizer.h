// Finds uses of memory that are wrong even where one engine's timing hides it.
#pragma once

#include "sim/CreateDevice.h"
#include "sim/iss/Memory.h"
#include "sim/iss/Transfers.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>

namespace sluice::iss {

/// A transfer counts as in flight from its start until software has seen its tag at zero, whenever
/// its bytes really move.
class Sanitizer {
public:
  /// `describe` puts an instruction's address into words.
  Sanitizer(const Target &target, const sim::DeviceOptions &options,
            std::function<std::string(uint32_t)> describe);

  /// Forgets the transfers and accesses of the last run, but not what it wrote to the scratchpad.
  void reset();
  void hostWrote(uint32_t address, size_t bytes);
  void markWritten(uint32_t address, size_t bytes);
  Report access(const Access &access, bool isStore, uint32_t pc);
  void fence(bool afterLoads, bool afterStores);
  Report start(const sim::Transfer &transfer, uint32_t pc);
  /// Software has seen that all but the newest `unfinished` transfers with this tag are over.
  void sawTagFinish(uint32_t tag, size_t unfinished = 0);
  Report end() const;

private:
  struct Flight {
    sim::Transfer transfer;
    uint32_t pc;
  };
  /// From the address and size of a vector access to its instruction.
  using VectorAccesses = llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t>;

  llvm::MutableArrayRef<uint32_t> states(uint32_t address, size_t bytes) const {
    return {shadow.find(address, bytes), bytes};
  }
  std::optional<uint32_t> firstBusyByte(uint32_t address, uint32_t bytes, bool isWrite) const;
  std::string blameFlight(uint32_t address, bool isWrite) const;
  Report checkBounds(uint32_t address, uint32_t bytes, bool isWrite) const;
  Report claim(const sim::Transfer &transfer, bool isWrite);
  Report checkFenced(const sim::Transfer &transfer, bool isStore) const;
  void release(const sim::Transfer &transfer);

  const Target &target;
  sim::SanitizerOptions options;
  std::function<std::string(uint32_t)> describe;
  /// For each byte: two flags, and below them how many transfers are reading it.
  AddressSpace<uint32_t> shadow;
  std::vector<std::deque<Flight>> flightsByTag;
  /// The transfers of this run that took unwritten bytes to DRAM.
  std::vector<sim::Transfer> leaks;
  std::array<VectorAccesses, 2> unfenced; ///< Loads, then stores.
};

} // namespace sluice::iss
