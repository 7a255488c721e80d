#include "sim/iss/Sanitizer.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace sluice::iss {

constexpr uint32_t neverWritten = 1U << 31, beingWritten = 1U << 30, readers = beingWritten - 1;

static uint32_t combined(ArrayRef<uint32_t> states) {
  uint32_t all = 0;
  for (uint32_t state : states)
    all |= state;
  return all;
}

Sanitizer::Sanitizer(const Target &target, const sim::DeviceOptions &device,
                     std::function<std::string(uint32_t)> describe)
    : target(target), options(device.sanitizer), describe(std::move(describe)), shadow(target),
      flightsByTag(target.dma.tags) {
  fill(states(target.scratchpad.base, target.scratchpad.bytes), neverWritten);
  if (!device.program)
    return;
  for (const sim::Program::Segment &segment : device.program->segments()) {
    MemoryRegion region{segment.address, segment.memoryBytes};
    if (options.dramRanges && target.dram.contains(region.base))
      options.dramRanges->push_back({region, "a segment of the program"});
    if (options.initialisedScratchpad)
      options.initialisedScratchpad->push_back(region);
  }
}

void Sanitizer::reset() {
  for (uint32_t tag = 0; tag < flightsByTag.size(); ++tag)
    sawTagFinish(tag);
  fence(true, true);
  // Others may write DRAM between runs, unseen.
  for (const sim::Transfer &leak : std::exchange(leaks, {}))
    forEachRow(leak, [&](uint32_t, uint32_t row) { markWritten(row, leak.rowBytes); });
}

void Sanitizer::markWritten(uint32_t address, size_t bytes) {
  for (uint32_t &state : states(address, bytes))
    state &= ~neverWritten;
}

void Sanitizer::hostWrote(uint32_t address, size_t bytes) {
  if (!target.scratchpad.contains(address))
    return;
  if (!options.initialisedScratchpad)
    return markWritten(address, bytes);
  for (auto [offset, state] : enumerate(states(address, bytes))) {
    uint32_t at = address + offset;
    bool counts = any_of(*options.initialisedScratchpad,
                         [&](const MemoryRegion &region) { return region.contains(at); });
    state = counts ? state & ~neverWritten : state | neverWritten;
  }
}

std::optional<uint32_t> Sanitizer::firstBusyByte(uint32_t address, uint32_t bytes,
                                                 bool isWrite) const {
  uint32_t busy = isWrite ? beingWritten | readers : beingWritten;
  ArrayRef<uint32_t> range = states(address, bytes);
  if (!(combined(range) & busy))
    return std::nullopt;
  return address + (find_if(range, [&](uint32_t state) { return state & busy; }) - range.begin());
}

std::string Sanitizer::blameFlight(uint32_t address, bool isWrite) const {
  for (const auto &flights : flightsByTag) {
    for (const Flight &flight : flights) {
      bool reads = false, writes = false;
      forEachRow(flight.transfer, [&](uint32_t source, uint32_t destination) {
        reads |= address - source < flight.transfer.rowBytes;
        writes |= address - destination < flight.transfer.rowBytes;
      });
      if (writes || (reads && isWrite))
        return formatv("{0}, started at {1} and not waited for, {2} it", toString(flight.transfer),
                       describe(flight.pc), writes ? "writes" : "reads");
    }
  }
  return "another of its own rows uses it";
}

Report Sanitizer::checkBounds(uint32_t address, uint32_t bytes, bool isWrite) const {
  if (!options.dramRanges || !target.dram.contains(address))
    return std::nullopt;
  const sim::DramRange *nearest = nullptr;
  int64_t nearestGap = INT64_MAX;
  for (const sim::DramRange &range : *options.dramRanges) {
    if (range.contains(address, bytes) && (range.writable || !isWrite))
      return std::nullopt;
    int64_t offset = int64_t{address} - range.base;
    if (int64_t gap = std::max(-offset - bytes, offset - range.bytes); gap < nearestGap) {
      nearest = &range;
      nearestGap = gap;
    }
  }
  std::string access =
      formatv("{0} of {1} bytes at {2:x8}", isWrite ? "write" : "read", bytes, address);
  if (nearest && nearest->contains(address, bytes))
    return formatv("{0} in {1}, which is read-only", access, nearest->name).str();
  access += " outside the program's arrays";
  if (nearest)
    access += formatv(" (offset {0} of {1}, which has {2} bytes)", int64_t{address} - nearest->base,
                      nearest->name, nearest->bytes);
  return access;
}

Report Sanitizer::access(const Access &access, bool isStore, uint32_t pc) {
  if (Report report = checkBounds(access.address, access.bytes, isStore))
    return report;
  MutableArrayRef<uint32_t> range = states(access.address, access.bytes);
  if (access.kind != Access::Scalar)
    unfenced[isStore][{access.address, access.bytes}] = pc;
  if (!combined(range))
    return std::nullopt;

  if (auto busy = firstBusyByte(access.address, access.bytes, isStore))
    return formatv("{0} a buffer in flight at {1:x8}: {2}", isStore ? "store to" : "load from",
                   *busy, blameFlight(*busy, isStore))
        .str();
  if (isStore) {
    markWritten(access.address, access.bytes);
    return std::nullopt;
  }
  // Compilers copy a structure's padding with its fields, and spill registers with their tails.
  auto isUnwritten = [](uint32_t state) { return state & neverWritten; };
  const uint32_t *unwritten = find_if(range, isUnwritten);
  if (unwritten == range.end() || access.kind == Access::WholeRegister ||
      (access.kind == Access::Scalar && !all_of(range, isUnwritten)))
    return std::nullopt;
  return formatv("load from {0:x8}, {1}", uint32_t(access.address + (unwritten - range.begin())),
                 "a byte of the scratchpad that nothing wrote, or a copy of one")
      .str();
}

void Sanitizer::fence(bool afterLoads, bool afterStores) {
  if (afterLoads)
    unfenced[0].clear();
  if (afterStores)
    unfenced[1].clear();
}

/// Marks one side of `transfer`, all of it, so that `release` can undo it whatever was found.
Report Sanitizer::claim(const sim::Transfer &transfer, bool isWrite) {
  Report report;
  uint32_t bytes = transfer.rowBytes, carried = 0;
  forEachRow(transfer, [&](uint32_t source, uint32_t destination) {
    uint32_t address = isWrite ? destination : source;
    if (!report)
      if (Report outside = checkBounds(address, bytes, isWrite))
        report = *outside + " by " + toString(transfer);
    if (!report)
      if (auto busy = firstBusyByte(address, bytes, isWrite))
        report = formatv("overlapping transfers: {0} {1} {2:x8} while {3}", toString(transfer),
                         isWrite ? "writes" : "reads", *busy, blameFlight(*busy, isWrite));
    const uint32_t *from = shadow.find(source, bytes);
    uint32_t *to = shadow.find(address, bytes);
    for (uint32_t offset = 0; offset < bytes; ++offset)
      to[offset] = isWrite ? (to[offset] & readers) | beingWritten | (from[offset] & neverWritten)
                           : to[offset] + 1;
    carried |= isWrite ? combined({from, bytes}) : 0;
  });
  if (carried & neverWritten && target.dram.contains(transfer.destination))
    leaks.push_back(transfer);
  return report;
}

/// Each access met no transfer when it ran, so what it meets now is the newest one.
Report Sanitizer::checkFenced(const sim::Transfer &transfer, bool isStore) const {
  std::optional<std::pair<uint32_t, uint32_t>> lowest;
  for (const auto &[range, pc] : unfenced[isStore])
    if (auto busy = firstBusyByte(range.first, range.second, isStore))
      lowest = std::min(lowest.value_or(std::pair(*busy, pc)), {*busy, pc});
  if (!lowest)
    return std::nullopt;
  return formatv("missing `fence iorw, iorw`: the vector {0} {1:x8} at {2} may still be queued "
                 "when {3} starts",
                 isStore ? "store to" : "load from", lowest->first, describe(lowest->second),
                 toString(transfer))
      .str();
}

Report Sanitizer::start(const sim::Transfer &transfer, uint32_t pc) {
  if (!rowCount(transfer))
    return std::nullopt;
  Report reading = claim(transfer, false), writing = claim(transfer, true);
  flightsByTag[transfer.tag].push_back({transfer, pc});
  if (reading || writing)
    return reading ? reading : writing;
  Report stores = checkFenced(transfer, true);
  return stores ? stores : checkFenced(transfer, false);
}

void Sanitizer::release(const sim::Transfer &transfer) {
  forEachRow(transfer, [&](uint32_t source, uint32_t destination) {
    for (uint32_t &state : states(source, transfer.rowBytes))
      --state;
    for (uint32_t &state : states(destination, transfer.rowBytes))
      state &= ~beingWritten;
  });
}

void Sanitizer::sawTagFinish(uint32_t tag, size_t unfinished) {
  if (tag >= flightsByTag.size())
    return;
  for (auto &flights = flightsByTag[tag]; flights.size() > unfinished; flights.pop_front())
    release(flights.front().transfer);
}

Report Sanitizer::end() const {
  for (const auto &flights : flightsByTag)
    if (!flights.empty())
      return formatv("the program ended with a transfer in flight: {0}, started at {1} and not "
                     "waited for",
                     toString(flights.front().transfer), describe(flights.front().pc))
          .str();
  return std::nullopt;
}

} // namespace sluice::iss
