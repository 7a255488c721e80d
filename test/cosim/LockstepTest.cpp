// Lockstep must accept effects in any order, and catch each kind of fault planted in a model.
#include "sim/cosim/CosimDevice.h"
#include "sim/iss/IssDevice.h"
#include "sim/random/RandomProgram.h"
#include "test/iss/ProgramFixture.h"

namespace sluice::test {
namespace {

using iss::Effects;
using Sabotage = std::function<void(Effects &, iss::Hart &)>;

/// A second simulator that reports its effects late, and newest first.
class ReplayedModel final : public sim::Device {
public:
  ReplayedModel(const Target &target, sim::Observer &observer, Sabotage sabotage)
      : device(cantFail(iss::IssDevice::create(target, {.sanitizer = {.enabled = false}}))),
        hart(device->hart), observer(observer), sabotage(std::move(sabotage)) {}

  llvm::Error write(uint32_t address, llvm::ArrayRef<uint8_t> bytes) override {
    return device->write(address, bytes);
  }
  llvm::Error read(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) override {
    return device->read(address, bytes);
  }

  sim::RunResult run(const sim::RunRequest &request) override {
    hart.start(request);
    std::vector<std::function<void()>> late;
    while (!hart.isStopped() && !observer.wantsStop()) {
      sim::Sequence sequence = hart.steps;
      Effects effects = hart.step();
      sabotage(effects, hart);
      if (effects.trap)
        observer.trap(sequence, effects.pc, effects.trap->cause, effects.trap->value);
      else
        observer.retire(sequence, effects.pc, effects.instruction.word);
      if (effects.transfer)
        observer.transfer(*effects.transfer);
      std::vector<uint8_t> vectors(hart.v(effects.firstVector), hart.v(effects.endVector));
      late.emplace_back([=, this] { report(sequence, effects, vectors); });
      for (bool due = late.size() == 7 || hart.isStopped(); due && !late.empty(); late.pop_back())
        late.back()();
    }
    return hart.isStopped() ? hart.result() : sim::RunResult{Status::Faulted};
  }

private:
  void report(sim::Sequence sequence, const Effects &effects, llvm::ArrayRef<uint8_t> vectors) {
    if (const auto &scalar = effects.scalar)
      observer.writeScalar(sequence, scalar->file, scalar->index, scalar->value);
    for (const Effects::Element &element : effects.stores) {
      auto bytes = std::bit_cast<std::array<uint8_t, 4>>(element.value);
      observer.store(sequence, element.address, llvm::ArrayRef(bytes).take_front(element.bytes));
    }
    if (effects.instruction.isVector() && !effects.trap) {
      observer.writeVector(sequence, effects.firstVector * hart.registerBytes, vectors);
      observer.finishVector(sequence);
    }
  }

  std::unique_ptr<iss::IssDevice> device;
  iss::Hart &hart;
  sim::Observer &observer;
  Sabotage sabotage;
};

struct Lockstep : ProgramFixture {
  sim::RunResult runWith(const Sabotage &sabotage) {
    if (!program)
      program = cantFail(
          sim::Program::fromBytes(random::generate(target, {.instructions = 2000}).elf, "random"));
    device = cantFail(cosim::createCosimDevice(target, options, [&](sim::Observer &observer) {
      return std::make_unique<ReplayedModel>(target, observer, sabotage);
    }));
    cantFail(program->loadInto(*device, target));
    return run();
  }
};

TEST_F(Lockstep, LateEffectsAreNoDifference) {
  EXPECT_TRUE(passed(runWith([](auto &, auto &) {})));
}

TEST_F(Lockstep, AWrongScalarResult) {
  EXPECT_TRUE(faulted(runWith([](Effects &effects, auto &) {
                        if (effects.scalar)
                          effects.scalar->value ^= 1;
                      }),
                      {"the result at instruction 0", "`lui t5", "RTL:       x30 = 0x10000001",
                       "simulator: x30 = 0x10000000"}));
}

TEST_F(Lockstep, AMissingScalarResult) {
  EXPECT_TRUE(faulted(runWith([](Effects &effects, iss::Hart &hart) {
                        if (hart.steps == 1)
                          effects.scalar.reset();
                      }),
                      {"instruction 0", "no write"}));
}

TEST_F(Lockstep, OneWrongVectorBit) {
  EXPECT_TRUE(faulted(runWith([](Effects &effects, iss::Hart &hart) {
                        if (effects.firstVector == 8)
                          hart.v(9)[5] ^= 4;
                      }),
                      {"v9 from byte 4", "vl8r.v v8"}));
}

TEST_F(Lockstep, AMissingVectorWrite) {
  EXPECT_TRUE(faulted(runWith([](Effects &effects, auto &) { effects.endVector &= ~8; }),
                      {"v0 from byte 0"}));
}

TEST_F(Lockstep, AMissingVectorStore) {
  EXPECT_TRUE(faulted(runWith([](Effects &effects, auto &) {
                        if (effects.stores.size() > 1)
                          effects.stores.pop_back();
                      }),
                      {"the bytes stored"}));
}

TEST_F(Lockstep, AWrongTrapCause) {
  EXPECT_TRUE(faulted(runWith([](Effects &effects, auto &) {
                        if (effects.trap)
                          effects.trap->cause = 9;
                      }),
                      {"the trap", "mcause 9"}));
}

TEST_F(Lockstep, AWrongDescriptor) {
  EXPECT_TRUE(faulted(runWith([](Effects &effects, auto &) {
                        if (effects.transfer)
                          ++effects.transfer->rowBytes;
                      }),
                      {"the DMA queue"}));
}

TEST_F(Lockstep, AWrongByteMovedByATransfer) {
  start({buffer, array, 8});
  wait();
  link();
  EXPECT_TRUE(faulted(runWith([&](Effects &effects, iss::Hart &hart) {
                        if (effects.transfer)
                          *hart.memory.find(array + 7, 1) = 0xab;
                      }),
                      {"the final byte at 0x80001007", "0xab"}));
}

TEST_F(Lockstep, TheSanitizerRunsToo) {
  start({array, buffer, 8});
  loadWord(buffer);
  link();
  EXPECT_TRUE(faulted(runWith([](auto &, auto &) {}), {"a buffer in flight"}));
}

} // namespace
} // namespace sluice::test
