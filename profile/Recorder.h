// Makes a profile from the events of one run on the RTL.
#pragma once

#include "profile/Profile.h"
#include "sim/CreateDevice.h"

#include <deque>

namespace sluice::profile {

/// Tells which nest an instruction came from.
struct CodeMap {
  std::vector<Nest> nests;
  /// May add to the nests. An instruction for which it gives nothing, such as one of a library
  /// routine, counts for the nest of the instruction that ran before it.
  std::function<std::optional<unsigned>(uint32_t pc, std::vector<Nest> &nests)> find;
};

/// For a program without a source: a nest for each function. `program` must outlive the map.
CodeMap mapFunctions(const sim::Program &program);

class Recorder final : public sim::Observer {
public:
  /// `arrays` names pieces of DRAM and of the scratchpad.
  Recorder(const Target &target, CodeMap code, std::vector<sim::DramRange> arrays);

  /// Once, after the run.
  Profile finish();

  void retire(sim::Sequence sequence, uint32_t pc, uint32_t instruction) override;
  void trap(sim::Sequence, uint32_t, uint32_t, uint32_t) override {}
  void writeScalar(sim::Sequence, sim::RegisterFile, unsigned, uint32_t) override {}
  void writeVector(sim::Sequence, uint32_t, llvm::ArrayRef<uint8_t>) override {}
  void store(sim::Sequence, uint32_t address, llvm::ArrayRef<uint8_t>) override;
  void finishVector(sim::Sequence sequence) override;
  void transfer(const sim::Transfer &transfer) override { started = transfer; }
  void finishTransfer(uint32_t tag, bool toDram) override;
  void cycle(const sim::Activity &activity) override;
  bool needsCycles() const override { return true; }

private:
  struct VectorInstruction {
    sim::Sequence sequence;
    unsigned nest;
    bool isMemory;
  };
  struct Blame {
    Cause cause;
    unsigned nest;
  };

  unsigned nestAt(uint32_t pc);
  unsigned arrayAt(uint32_t address) const;
  Blame blame(const sim::Activity &activity, unsigned coreNest, bool isCoreStalled) const;
  void beginTransfer(const sim::Transfer &transfer, unsigned nest);
  void endTransfer(TransferSpan span);
  void noteWait(unsigned nest);

  Profile profile;
  MemoryRegion dram;
  decltype(CodeMap::find) findNest;
  std::vector<sim::DramRange> arrays;

  llvm::DenseMap<uint64_t, std::optional<unsigned>> nestOfPc;
  unsigned lastNest = 0;
  std::deque<VectorInstruction> unfinished;
  std::deque<TransferSpan> inFlight;
  std::optional<sim::Transfer> started; ///< In this cycle.
  bool retires = false;                 ///< In this cycle.
  std::optional<uint32_t> retiredPc;    ///< In the cycle before.
  bool wasWaiting = false;
  uint64_t operationBits = 0;
};

} // namespace sluice::profile
