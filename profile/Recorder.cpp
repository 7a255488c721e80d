#include "profile/Recorder.h"

#include "sim/iss/Instruction.h"
#include "sim/verilator/RtlModel.h"

using namespace llvm;

namespace sluice::profile {
namespace {

/// After `temporaries` comes this one, and then those that the caller names.
constexpr unsigned otherDram = 1, firstNamedArray = 2;
constexpr unsigned laneBits = 32;

bool isFloatArithmetic(iss::Instruction instruction) {
  namespace opcode = iss::opcode;
  return is_contained(
      {opcode::fmadd, opcode::fmsub, opcode::fnmsub, opcode::fnmadd, opcode::floating},
      instruction.opcode());
}

} // namespace

CodeMap mapFunctions(const sim::Program &program) {
  return {{{.name = "program"}}, [&program](uint32_t pc, std::vector<Nest> &nests) {
            std::string name = program.functionAt(pc);
            if (name.empty())
              return 0U;
            auto named = [&](const Nest &nest) { return nest.name == name; };
            unsigned index = find_if(drop_begin(nests), named) - nests.begin();
            if (index == nests.size())
              nests.push_back({name});
            return index;
          }};
}

Recorder::Recorder(const Target &target, CodeMap code, std::vector<sim::DramRange> ranges)
    : profile{.nests = std::move(code.nests),
              .arrays = {"temporaries", "DRAM"},
              .scratchpad = ScratchpadMap(target.scratchpad)},
      dram(target.dram), findNest(std::move(code.find)), arrays(std::move(ranges)) {
  for (const sim::DramRange &array : arrays) {
    profile.scratchpad.reserve(array, profile.arrays.size());
    profile.arrays.push_back(array.name);
  }
}

Profile Recorder::finish() {
  for (const TransferSpan &span : inFlight)
    endTransfer(span);
  profile.laneOperations = operationBits / laneBits;
  return std::move(profile);
}

unsigned Recorder::nestAt(uint32_t pc) {
  auto [entry, isNew] = nestOfPc.try_emplace(pc);
  if (isNew)
    entry->second = findNest(pc, profile.nests);
  return entry->second.value_or(lastNest);
}

unsigned Recorder::arrayAt(uint32_t address) const {
  for (auto [index, array] : enumerate(arrays))
    if (array.contains(address))
      return firstNamedArray + index;
  return dram.contains(address) ? otherDram : temporaries;
}

void Recorder::retire(sim::Sequence sequence, uint32_t pc, uint32_t word) {
  iss::Instruction instruction{word};
  lastNest = nestAt(pc);
  retires = true;
  if (instruction.isVector())
    unfinished.push_back({sequence, lastNest, instruction.isVectorMemory()});
  else if (isFloatArithmetic(instruction))
    operationBits += laneBits;
}

void Recorder::store(sim::Sequence, uint32_t address, ArrayRef<uint8_t>) {
  profile.scratchpad.store(address);
}

void Recorder::finishVector(sim::Sequence sequence) {
  erase_if(unfinished, [&](const VectorInstruction &entry) { return entry.sequence == sequence; });
}

void Recorder::beginTransfer(const sim::Transfer &transfer, unsigned nest) {
  if (iss::rowCount(transfer) == 0)
    return;
  Stream stream{arrayAt(transfer.source), Stream::In};
  profile.scratchpad.beginFill(iss::destinationExtent(transfer), stream.array);
  if (dram.contains(transfer.destination))
    stream = {arrayAt(transfer.destination), Stream::Out};
  else if (!dram.contains(transfer.source))
    stream = {temporaries, Stream::Within};
  profile.scratchpad.beginDrain(iss::sourceExtent(transfer), stream.array);
  inFlight.push_back({{profile.cycles, 0, nest}, stream, transfer});
  profile.timeline.intervals.back().streams.insert(stream);
}

void Recorder::finishTransfer(uint32_t tag, bool toDram) {
  auto oldest = find_if(inFlight, [&](const TransferSpan &span) {
    return span.transfer.tag == tag && (span.stream.direction == Stream::Out) == toDram;
  });
  if (oldest == inFlight.end())
    return;
  if (oldest->stream.direction != Stream::Within)
    profile.dramBytes += iss::rowCount(oldest->transfer) * oldest->transfer.rowBytes;
  endTransfer(*oldest);
  inFlight.erase(oldest);
}

void Recorder::endTransfer(TransferSpan span) {
  profile.scratchpad.endTransfer(iss::sourceExtent(span.transfer));
  profile.scratchpad.endTransfer(iss::destinationExtent(span.transfer));
  span.end = profile.cycles;
  if (profile.transfers.size() < Profile::mostSpans)
    profile.transfers.push_back(span);
  else
    ++profile.omittedSpans;
}

/// The first rule that applies names the cycle.
Recorder::Blame Recorder::blame(const sim::Activity &activity, unsigned coreNest,
                                bool isCoreStalled) const {
  auto oldest = [&](auto matches) {
    auto found = find_if(unfinished, matches);
    return found == unfinished.end() ? coreNest : found->nest;
  };
  if (activity.arithmeticBusy)
    return {Compute, oldest([&](const VectorInstruction &entry) {
              return uint32_t(entry.sequence) == activity.arithmeticSerial;
            })};
  if (activity.bankStall || activity.memoryBusy)
    return {activity.bankStall ? BankConflict : MemoryPipe,
            oldest(std::mem_fn(&VectorInstruction::isMemory))};
  if (activity.dmaStall)
    return {Dma, coreNest};
  // No pipe has a beat, so whatever waits is waiting for a result that is on its way.
  if (!unfinished.empty() && (activity.vectorQueued || isCoreStalled))
    return {unfinished.front().isMemory ? MemoryPipe : Compute, unfinished.front().nest};
  return {ScalarIssue, coreNest};
}

void Recorder::noteWait(unsigned nest) {
  std::vector<Span> &waits = profile.dmaWaits;
  if (!waits.empty() && waits.back().end == profile.cycles)
    ++waits.back().end;
  else if (waits.size() < Profile::mostSpans)
    waits.push_back({profile.cycles, profile.cycles + 1, nest});
  else
    profile.omittedSpans += !wasWaiting;
}

void Recorder::cycle(const sim::Activity &activity) {
  if (profile.timeline.endsBefore(profile.cycles)) {
    Interval next;
    for (const TransferSpan &span : inFlight)
      next.streams.insert(span.stream);
    profile.timeline.append(std::move(next));
  }
  // The cycle that a taken branch loses belongs to the branch.
  bool followsJump = retiredPc && activity.pc != *retiredPc + 4;
  unsigned coreNest = followsJump ? lastNest : nestAt(activity.pc);
  if (started)
    beginTransfer(*std::exchange(started, std::nullopt), coreNest);

  auto [cause, nest] = blame(activity, coreNest, !retires && !followsJump);
  Interval &interval = profile.timeline.intervals.back();
  for (Cycles *cycles : {&profile.nests[nest].own, &interval.cycles}) {
    ++cycles->of[cause];
    cycles->latency += cause == Compute && !activity.arithmeticBusy;
  }
  ++interval.nestCycles[nest];
  interval.readBeats += activity.busRead;
  interval.writeBeats += activity.busWrite;
  operationBits += activity.arithmeticBits;
  if (cause == Dma)
    noteWait(nest);

  wasWaiting = cause == Dma;
  retiredPc = std::exchange(retires, false) ? std::optional(activity.pc) : std::nullopt;
  profile.scratchpad.advanceTo(++profile.cycles);
}

} // namespace sluice::profile
