// Checks a running model against the instruction-set simulator, one instruction at a time.
#pragma once

#include "sim/iss/IssDevice.h"

#include <bitset>
#include <deque>
#include <map>

namespace sluice::cosim {

/// The simulator follows the model. It runs an instruction once the model has retired it, and goes
/// no further until the model has reported all its effects, so the first difference in program
/// order is the one that is found.
class Lockstep final : public sim::Observer {
public:
  explicit Lockstep(iss::IssDevice &simulator) : simulator(simulator), hart(simulator.hart) {}

  void start(const sim::RunRequest &request);
  /// Compares how both runs ended and what they left in memory. Gives `result` if all agrees.
  sim::RunResult conclude(sim::RunResult result, sim::Device &model);

  void retire(sim::Sequence sequence, uint32_t pc, uint32_t instruction) override;
  void trap(sim::Sequence sequence, uint32_t pc, uint32_t cause, uint32_t value) override;
  void writeScalar(sim::Sequence sequence, sim::RegisterFile file, unsigned index,
                   uint32_t value) override;
  void writeVector(sim::Sequence sequence, uint32_t offset, llvm::ArrayRef<uint8_t> bytes) override;
  void store(sim::Sequence sequence, uint32_t address, llvm::ArrayRef<uint8_t> bytes) override;
  void finishVector(sim::Sequence sequence) override;
  void transfer(const sim::Transfer &transfer) override;
  bool wantsStop() const override { return difference || sanitizerObjected(); }

private:
  using Bytes = std::vector<std::pair<uint32_t, uint8_t>>;

  /// What the model has reported of one instruction.
  struct Reported {
    bool issued = false, finished = false;
    uint32_t pc = 0;
    iss::Instruction instruction;
    std::optional<iss::Effects::Trap> trap;
    std::optional<iss::Effects::ScalarWrite> scalar;
    Bytes vectorBytes, storedBytes;
  };

  static constexpr uint32_t chunkBytes = 256;

  Reported *find(sim::Sequence sequence);
  void advance(bool modelHasStopped = false);
  bool isComplete(const Reported &reported) const;
  bool compareControl(const Reported &reported);
  void compareEffects(Reported &reported);
  void compareVectors(const Reported &reported);
  void compareStores(Reported &reported);
  void compareMemory(sim::Device &model);
  void markWritten(uint32_t address, uint32_t bytes);
  bool sanitizerObjected() const { return hart.stop.cause == iss::sanitizerCause; }
  /// Records a difference unless the texts are equal, and says whether they are.
  bool expect(const llvm::Twine &what, const std::string &model, const std::string &ours);

  iss::IssDevice &simulator;
  iss::Hart &hart;
  std::deque<Reported> window; ///< From instruction `oldest` on.
  sim::Sequence oldest = 0;
  std::optional<iss::Effects> expected; ///< Of instruction `oldest`, once the simulator ran it.
  uint32_t comparedPc = 0;
  std::deque<sim::Transfer> transfers;
  std::vector<uint8_t> modelVectors;
  std::map<uint32_t, std::bitset<chunkBytes>> written;
  std::optional<std::string> difference;
};

} // namespace sluice::cosim
