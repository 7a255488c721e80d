// The routes that transfers take, memory for them to work on, and ways to hinder them.
#pragma once

#include "sim/bringup/Builder.h"

#include <set>

namespace sluice::bringup {

using sim::Transfer;

enum class Memory { Dram, Scratchpad, Code };
struct Route {
  const char *name;
  Memory from, to;
};
constexpr Route in{"in", Memory::Dram, Memory::Scratchpad};
constexpr Route out{"out", Memory::Scratchpad, Memory::Dram};
constexpr Route copy{"copy", Memory::Scratchpad, Memory::Scratchpad};
constexpr Route codeIn{"code-in", Memory::Code, Memory::Scratchpad};
constexpr Route codeOut{"code-out", Memory::Code, Memory::Dram};
constexpr Route routes[] = {in, out, copy, codeIn, codeOut};

/// A source and a destination in each memory. Those in DRAM and the scratchpad have a 4 KiB
/// boundary in their middles.
class Windows {
public:
  static constexpr uint32_t bytes = 2048;

  explicit Windows(Builder &b) : b(b) { b.scratchpad(0x3fff); }

  uint32_t source(Memory memory);
  uint32_t destination(Memory memory);

  /// Starts a transfer between offsets into the windows.
  void start(Route route, Transfer transfer);

  void waitForAll();

  /// Of a window whose transfers have finished. DRAM comes in by a transfer.
  void check(Memory memory, uint32_t from = 0, uint32_t to = bytes);

  void finish(Route route, uint32_t from = 0, uint32_t to = bytes);

  /// Rows in either direction that stay apart within `room` bytes from `destination`.
  Transfer draw(uint32_t destination, uint32_t room);

private:
  uint32_t filled(uint32_t address);

  Builder &b;
  std::set<uint32_t> placed, tags;
  std::vector<Transfer> started;
};

/// Leaves the vector unit with `loads` of the longest kind, all from the bank of `address`.
void holdBank(Builder &b, uint32_t address, uint32_t loads);

/// The same test on a bus that holds back its handshakes.
std::function<void(Builder &)> stalled(std::function<void(Builder &)> write);

} // namespace sluice::bringup
