#include "sim/verilator/DramModel.h"

#include <cstring>

namespace sluice::sim {

llvm::Expected<DramModel> DramModel::create(const Target::Dram &dram,
                                            const DramDisturbance &disturbance) {
  using llvm::sys::Memory;
  // Fresh pages are zero, and cost nothing until they are touched.
  std::error_code code;
  llvm::sys::MemoryBlock block =
      Memory::allocateMappedMemory(dram.bytes, nullptr, Memory::MF_READ | Memory::MF_WRITE, code);
  if (code)
    return llvm::createStringError("error: cannot allocate the DRAM model: " + code.message());
  return DramModel(dram, disturbance, block);
}

uint64_t DramModel::dueTime() {
  uint64_t extra = disturbance.extraLatency;
  return now + dram.latency + (extra ? random() % (extra + 1) : 0);
}

uint8_t DramModel::responseAt(uint32_t address) const {
  if (!dram.contains(address))
    return axi::decodeError;
  return disturbance.faulty.contains(address) ? axi::slaveError : axi::okay;
}

void DramModel::drive(DramPins &pins) {
  pins.aw.ready = willing();
  pins.ar.ready = willing();

  bool canWrite = !writes.empty() && pins.w.valid && willing();
  if (!readOffered && !reads.empty() && reads.front().due <= now && willing() &&
      !(canWrite && writes.front().arrival < reads.front().arrival)) {
    const Burst &read = reads.front();
    axi::ReadData &beat = pins.r.payload;
    beat.id = read.request.id;
    beat.response = responseAt(read.address());
    beat.last = read.beat == read.request.length;
    if (beat.response == axi::okay)
      std::memcpy(beat.data.data(), beatAt(read.address()), dram.bytesPerCycle);
    readOffered = true;
  }
  pins.r.valid = readOffered;
  pins.w.ready = canWrite && !pins.r.fires();

  if (!responseOffered && !responses.empty() && responses.front().due <= now && willing()) {
    pins.b.payload = {responses.front().request.id, responses.front().response};
    responseOffered = true;
  }
  pins.b.valid = responseOffered;
}

void DramModel::advance(const DramPins &pins) {
  if (pins.r.fires()) {
    readOffered = false;
    if (reads.front().beat++ == reads.front().request.length)
      reads.pop_front();
  }
  if (pins.b.fires()) {
    responseOffered = false;
    responses.pop_front();
  }
  if (pins.w.fires()) {
    Burst &write = writes.front();
    if (uint8_t response = responseAt(write.address()); response != axi::okay)
      write.response = response;
    else
      for (uint32_t i = 0; i < dram.bytesPerCycle; ++i)
        if (pins.w.payload.strobes >> i & 1)
          beatAt(write.address())[i] = pins.w.payload.data[i];
    if (write.beat++ == write.request.length) {
      write.due = dueTime();
      responses.push_back(write);
      writes.pop_front();
    }
  }
  if (pins.ar.fires())
    reads.push_back({pins.ar.payload, now, dueTime()});
  if (pins.aw.fires())
    writes.push_back({pins.aw.payload, now});
  ++now;
}

} // namespace sluice::sim
