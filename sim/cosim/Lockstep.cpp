#include "sim/cosim/Lockstep.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using Status = sluice::sim::RunResult::Status;

namespace sluice::cosim {

using iss::Effects;

/// With this many instructions behind it, an effect that has not come is taken as missing.
constexpr size_t windowLimit = 1 << 17;

static std::string hex(uint32_t value) { return formatv("{0:x8}", value); }

static std::string show(const std::optional<Effects::Trap> &trap) {
  return trap ? formatv("mcause {0}, mtval {1:x8}", trap->cause, trap->value).str() : "no trap";
}

static std::string show(const std::optional<Effects::ScalarWrite> &write) {
  if (!write)
    return "no write";
  return formatv("{0}{1} = {2:x8}", write->file == sim::RegisterFile::Float ? 'f' : 'x',
                 write->index, write->value);
}

static std::string show(const sim::RunResult &result) {
  switch (result.status) {
  case Status::Passed:
    return "passed";
  case Status::Failed:
    return "failed with code " + utostr(result.failureCode);
  case Status::Faulted:
    return "stopped: " + result.fault;
  case Status::TimedOut:
    break;
  }
  return "timed out";
}

/// Up to four words from `offset` on.
static std::string showWords(ArrayRef<uint8_t> bytes, size_t offset) {
  SmallVector<std::string> words;
  for (bytes = bytes.drop_front(offset).take_front(16); bytes.size() >= 4;
       bytes = bytes.drop_front(4))
    words.push_back(hex(support::endian::read32le(bytes.data())));
  return join(words, " ");
}

void Lockstep::start(const sim::RunRequest &request) {
  // The model's watchdog is the one that counts.
  hart.start({request.entry, request.tohost});
  hart.transferLimit = request.cycleLimit ? request.cycleLimit : UINT64_MAX;
  window.clear();
  oldest = 0;
  expected.reset();
  transfers.clear();
  modelVectors = hart.vectorRegisters;
  written.clear();
  difference.reset();
}

bool Lockstep::expect(const Twine &what, const std::string &model, const std::string &ours) {
  if (model != ours && !difference)
    difference = formatv("lockstep difference in {0} at instruction {1}, {2}\n"
                         "  RTL:       {3}\n  simulator: {4}",
                         what.str(), oldest, hart.describe(comparedPc), model, ours);
  return model == ours;
}

Lockstep::Reported *Lockstep::find(sim::Sequence sequence) {
  if (difference)
    return nullptr;
  if (sequence < oldest || sequence - oldest > 2 * windowLimit) {
    expect("the order of events", "an effect of instruction " + utostr(sequence), "none");
    return nullptr;
  }
  window.resize(std::max<size_t>(window.size(), sequence - oldest + 1));
  return &window[sequence - oldest];
}

void Lockstep::retire(sim::Sequence sequence, uint32_t pc, uint32_t instruction) {
  if (Reported *reported = find(sequence)) {
    reported->issued = true;
    reported->pc = pc;
    reported->instruction = {instruction};
    advance();
  }
}

void Lockstep::trap(sim::Sequence sequence, uint32_t pc, uint32_t cause, uint32_t value) {
  if (Reported *reported = find(sequence))
    reported->trap = {cause, value};
  retire(sequence, pc, 0);
}

void Lockstep::writeScalar(sim::Sequence sequence, sim::RegisterFile file, unsigned index,
                           uint32_t value) {
  if (file == sim::RegisterFile::Integer && index == 0)
    return;
  if (Reported *reported = find(sequence))
    reported->scalar = {file, index, value};
}

static void append(std::vector<std::pair<uint32_t, uint8_t>> &to, uint32_t address,
                   ArrayRef<uint8_t> bytes) {
  for (uint8_t byte : bytes)
    to.emplace_back(address++, byte);
}

void Lockstep::writeVector(sim::Sequence sequence, uint32_t offset, ArrayRef<uint8_t> bytes) {
  if (offset + bytes.size() > modelVectors.size())
    expect("the vector registers", "a write past v31", "none");
  if (Reported *reported = find(sequence))
    append(reported->vectorBytes, offset, bytes);
}

void Lockstep::store(sim::Sequence sequence, uint32_t address, ArrayRef<uint8_t> bytes) {
  if (Reported *reported = find(sequence))
    append(reported->storedBytes, address, bytes);
}

void Lockstep::finishVector(sim::Sequence sequence) {
  if (Reported *reported = find(sequence))
    reported->finished = true;
}

void Lockstep::transfer(const sim::Transfer &transfer) { transfers.push_back(transfer); }

/// Whether the simulator may need the model's result to run the instruction.
static bool mayReadTiming(iss::Instruction instruction) {
  return instruction.rd() != 0 &&
         (instruction.opcode() == iss::opcode::load || instruction.opcode() == iss::opcode::system);
}

bool Lockstep::isComplete(const Reported &reported) const {
  if (expected->trap)
    return true;
  if (expected->scalar && !reported.scalar)
    return false;
  if (expected->instruction.isVector())
    return reported.finished;
  return (expected->stores.empty() || reported.storedBytes.size() >= expected->stores[0].bytes) &&
         (!expected->transfer || !transfers.empty());
}

void Lockstep::advance(bool modelHasStopped) {
  while (!difference && !window.empty() && window.front().issued) {
    Reported &reported = window.front();
    bool mayWait = !modelHasStopped && window.size() < windowLimit;
    if (!expected) {
      if (hart.isStopped() || (mayWait && mayReadTiming(reported.instruction) && !reported.scalar))
        return;
      hart.timedValue = reported.scalar ? std::optional(reported.scalar->value) : std::nullopt;
      expected = simulator.step();
      comparedPc = expected->pc;
      if (!compareControl(reported))
        return;
    }
    // What a faulting instruction leaves behind is not defined.
    if (hart.isStopped() && hart.result().status == Status::Faulted)
      return;
    if (mayWait && !isComplete(reported))
      return;
    compareEffects(reported);
    expected.reset();
    window.pop_front();
    ++oldest;
  }
}

bool Lockstep::compareControl(const Reported &reported) {
  if (reported.pc != expected->pc)
    return expect("the program counter", hex(reported.pc), hex(expected->pc));
  if (reported.trap != expected->trap)
    return expect("the trap", show(reported.trap), show(expected->trap));
  if (!reported.trap && reported.instruction.word != expected->instruction.word)
    return expect("the instruction", hex(reported.instruction.word),
                  hex(expected->instruction.word));
  return true;
}

void Lockstep::compareEffects(Reported &reported) {
  if (reported.scalar != expected->scalar)
    expect("the result", show(reported.scalar), show(expected->scalar));
  if (!reported.vectorBytes.empty() || expected->instruction.isVector())
    compareVectors(reported);
  compareStores(reported);
  if (!expected->transfer)
    return;
  const sim::Transfer &ours = *expected->transfer;
  if (expect("the DMA queue", transfers.empty() ? "no transfer" : iss::toString(transfers.front()),
             iss::toString(ours)))
    transfers.pop_front();
  iss::forEachRow(ours, [&](uint32_t, uint32_t row) { markWritten(row, ours.rowBytes); });
}

void Lockstep::compareVectors(const Reported &reported) {
  for (auto [offset, byte] : reported.vectorBytes)
    modelVectors[offset] = byte;
  if (modelVectors == hart.vectorRegisters)
    return;
  size_t offset =
      std::ranges::mismatch(modelVectors, hart.vectorRegisters).in1 - modelVectors.begin();
  offset &= ~size_t{3};
  int groupLog = hart.vtype.groupLog();
  expect(formatv("v{0} from byte {1} (e{2}, {3}{4}, vl {5}, frm {6}, vxrm {7})",
                 offset / hart.registerBytes, offset % hart.registerBytes,
                 8 << hart.vtype.elementLog(), groupLog < 0 ? "mf" : "m", 1 << std::abs(groupLog),
                 hart.vl, hart.frm, hart.vxrm),
         showWords(modelVectors, offset), showWords(hart.vectorRegisters, offset));
}

/// Sorts by address, keeping the last byte stored to each.
static void keepFinal(std::vector<std::pair<uint32_t, uint8_t>> &bytes) {
  std::map<uint32_t, uint8_t> last(bytes.rbegin(), bytes.rend());
  bytes.assign(last.begin(), last.end());
}

void Lockstep::compareStores(Reported &reported) {
  Bytes ours, &model = reported.storedBytes;
  for (const Effects::Element &element : expected->stores) {
    auto bytes = std::bit_cast<std::array<uint8_t, 4>>(element.value);
    append(ours, element.address, ArrayRef(bytes).take_front(element.bytes));
    if (hart.memory.find(element.address, element.bytes))
      markWritten(element.address, element.bytes);
  }
  if (ours == model)
    return;
  keepFinal(ours);
  keepFinal(model);
  auto [theirs, mine] = std::ranges::mismatch(model, ours);
  auto show = [](Bytes::iterator at, Bytes &all) {
    return at == all.end() ? "no further byte"
                           : formatv("{0:x2} to {1:x8}", at->second, at->first).str();
  };
  expect(formatv("the bytes stored (vl {0})", hart.vl), show(theirs, model), show(mine, ours));
}

void Lockstep::markWritten(uint32_t address, uint32_t bytes) {
  while (bytes) {
    uint32_t offset = address % chunkBytes, count = std::min(bytes, chunkBytes - offset);
    written[address - offset] |= ~std::bitset<chunkBytes>() >> (chunkBytes - count) << offset;
    address += count;
    bytes -= count;
  }
}

void Lockstep::compareMemory(sim::Device &model) {
  for (const auto &[base, isWritten] : written) {
    std::array<uint8_t, chunkBytes> theirs{};
    if (Error error = model.read(base, theirs)) {
      expect("memory", toString(std::move(error)), "readable");
      return;
    }
    const uint8_t *ours = hart.memory.find(base, chunkBytes);
    for (uint32_t offset = 0; offset < chunkBytes && !difference; ++offset)
      if (isWritten[offset] && theirs[offset] != ours[offset])
        expect("the final byte at " + hex(base + offset), formatv("{0:x2}", theirs[offset]),
               formatv("{0:x2}", ours[offset]));
  }
}

sim::RunResult Lockstep::conclude(sim::RunResult result, sim::Device &model) {
  bool endedItself = result.status == Status::Passed || result.status == Status::Failed;
  advance(endedItself);
  if (sanitizerObjected()) {
    difference = difference.value_or(hart.result().fault);
  } else if (result.status == Status::TimedOut) {
    if (!window.empty() && expected)
      result.fault = "the oldest unfinished instruction is at " + hart.describe(comparedPc);
  } else if (endedItself) {
    expect("the ending", show(result), hart.isStopped() ? show(hart.result()) : "still running");
    if (!transfers.empty())
      expect("the DMA queue", iss::toString(transfers.front()), "no transfer");
    compareMemory(model);
  } else if (!difference) {
    // The model may have stopped on an instruction that it never reported.
    if (!expected && !hart.isStopped())
      comparedPc = simulator.step().pc;
    // Only the model sees a bus error or a transfer that is still in flight.
    if (hart.isStopped() && hart.result().status == Status::Faulted)
      result.fault = hart.result().fault;
    else
      result.fault += "; the simulator saw no fault up to " + hart.describe(comparedPc);
  }
  if (difference) {
    result.status = Status::Faulted;
    result.fault = *difference;
  }
  return simulator.conclude(result);
}

} // namespace sluice::cosim
