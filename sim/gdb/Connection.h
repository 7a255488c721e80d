// Packets of GDB's remote serial protocol, over a TCP connection from this machine.
#pragma once

#include "llvm/Support/Error.h"

#include <memory>
#include <optional>

namespace sluice::gdb {

class Connection {
public:
  static constexpr size_t packetBytes = 0x4000;

  /// Listens on the loopback interface. Port 0 takes any free one.
  static llvm::Expected<std::unique_ptr<Connection>> listen(uint16_t port);
  ~Connection();

  uint16_t port() const { return boundPort; }
  /// Waits for the one client.
  void accept();
  /// Nothing once the client has gone.
  std::optional<std::string> receive();
  void send(llvm::StringRef packet);
  /// Without waiting: whether the client has asked to stop the program, or has gone.
  bool isInterrupted();

private:
  Connection() = default;
  std::optional<char> next();
  void put(llvm::StringRef bytes) const;

  int listener = -1, client = -1;
  uint16_t boundPort = 0;
};

} // namespace sluice::gdb
