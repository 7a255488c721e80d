// The events that a model of the device reports while it runs.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <cstdint>

namespace sluice::sim {

/// An instruction's place in program order: how many retired or trapped before it in this run.
/// Hardware that keeps fewer bits widens them from the last instruction that retired.
using Sequence = uint64_t;

struct Activity;

enum class RegisterFile { Integer, Float };

/// A DMA descriptor as it was queued. Counts above its rank are 1; their strides mean nothing.
struct Transfer {
  struct Dimension {
    uint32_t count = 1;
    int32_t sourceStride = 0;
    int32_t destinationStride = 0;
  };

  uint32_t source = 0;
  uint32_t destination = 0;
  uint32_t rowBytes = 0;
  std::array<Dimension, 2> outer;
  uint32_t tag = 0;
};

/// `retire` and `trap` come in program order, and so does `transfer`. An instruction's effects may
/// come before or after its `retire`, in any order and in any number of pieces.
class Observer {
public:
  virtual ~Observer() = default;

  /// The instruction can no longer trap. A vector instruction retires as it enters the queue.
  virtual void retire(Sequence sequence, uint32_t pc, uint32_t instruction) = 0;

  /// In place of `retire`, with the values of `mcause` and `mtval`, also where `mtvec` is 0.
  virtual void trap(Sequence sequence, uint32_t pc, uint32_t cause, uint32_t value) = 0;

  /// A write to `x0` may be reported or left out.
  virtual void writeScalar(Sequence sequence, RegisterFile file, unsigned index,
                           uint32_t value) = 0;

  /// `offset` counts bytes from the start of `v0`. A byte may be written more than once, and an
  /// undisturbed one may be written with its old value.
  virtual void writeVector(Sequence sequence, uint32_t offset, llvm::ArrayRef<uint8_t> bytes) = 0;

  /// Bytes stored by a scalar or vector instruction, to a memory or to a DMA register.
  virtual void store(Sequence sequence, uint32_t address, llvm::ArrayRef<uint8_t> bytes) = 0;

  /// Follows the last effect of every vector instruction but `vset{i}vl{i}`, also where `vl` is 0.
  virtual void finishVector(Sequence sequence) = 0;

  /// A descriptor entered the DMA queue. Empty ones count too.
  virtual void transfer(const Transfer &transfer) = 0;

  /// The oldest transfer with this tag ended, of those into DRAM or of the others.
  virtual void finishTransfer(uint32_t /*tag*/, bool /*toDram*/) {}

  /// Ends the events of each cycle of a run.
  virtual void cycle(const Activity &) {}

  /// RTL may lack the ports behind the last two events. An observer that needs them refuses it.
  virtual bool needsCycles() const { return false; }

  /// The model polls this and ends the run as faulted once it is true.
  virtual bool wantsStop() const { return false; }
};

} // namespace sluice::sim
