// Where the cycles of one run went. docs/profiling.md defines the terms.
#pragma once

#include "profile/ScratchpadMap.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/Support/JSON.h"

#include <array>

namespace sluice::profile {

enum Cause { Compute, Dma, MemoryPipe, BankConflict, ScalarIssue, CauseCount };

struct CauseName {
  llvm::StringLiteral key, heading, phrase;
};
constexpr CauseName causeNames[CauseCount] = {{"compute", "compute", "compute"},
                                              {"dma_wait", "DMA", "waiting for DMA"},
                                              {"memory_pipe", "memory", "memory pipe"},
                                              {"bank_conflicts", "banks", "bank conflicts"},
                                              {"scalar_issue", "scalar", "scalar issue"}};

struct Cycles {
  std::array<uint64_t, CauseCount> of{};
  uint64_t latency = 0; ///< Those of `Compute` in which the pipe only waits for its own results.

  uint64_t total() const;
  void merge(const Cycles &other);
};

/// A loop of the source, an operation on whole arrays, or a function. Nest 0 is the whole run.
struct Nest {
  std::string name;
  unsigned line = 0;   ///< 0 where there is none.
  unsigned parent = 0; ///< An earlier nest.
  Cycles own;          ///< Without those of the nests inside it.

  std::string title() const;
};

/// The transfers of one array in one direction.
struct Stream {
  enum Direction { In, Out, Within };
  unsigned array = 0;
  Direction direction = In;

  auto operator<=>(const Stream &) const = default;
};

struct Interval {
  Cycles cycles;
  uint64_t readBeats = 0, writeBeats = 0;
  llvm::SmallDenseMap<unsigned, uint64_t> nestCycles;
  llvm::SmallSet<Stream, 4> streams; ///< With a transfer unfinished at some time in it.

  void merge(const Interval &later);
  unsigned busiestNest() const;
};

/// The cycles from `begin` up to `end`, and the nest whose instruction began them.
struct Span {
  uint64_t begin = 0, end = 0;
  unsigned nest = 0;
};

struct TransferSpan : Span {
  Stream stream;
  sim::Transfer transfer;
};

struct Profile {
  static constexpr size_t mostSpans = 100'000;

  /// A nest with those inside it.
  struct Row {
    unsigned nest = 0, depth = 0;
    Cycles cycles;
  };
  /// The whole run, and then each nest that took a cycle, after the one around it.
  std::vector<Row> rows() const;
  std::string title(Stream stream) const;

  void printTable(llvm::raw_ostream &out) const;
  void printJson(llvm::json::OStream &json) const;

  uint64_t cycles = 0;
  std::vector<Nest> nests;
  std::vector<std::string> arrays;
  Series<Interval, 8192> timeline;
  ScratchpadMap scratchpad;
  /// The first `mostSpans` of each, and how many more there were of both.
  std::vector<TransferSpan> transfers;
  std::vector<Span> dmaWaits;
  uint64_t omittedSpans = 0;

  uint64_t laneOperations = 0; ///< As executed, in units of 32 bits.
  uint64_t dramBytes = 0;      ///< Of the transfers.
};

/// Names come from users' files, in any encoding.
std::string asUtf8(llvm::StringRef text);

/// In the Trace Event Format, with a microsecond for a cycle.
std::string printTraceEvents(const Profile &profile);

} // namespace sluice::profile
