#include "sim/gdb/Connection.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <numeric>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

namespace sluice::gdb {

static std::string checksum(StringRef packet) {
  return toHex(uint8_t(std::accumulate(packet.bytes_begin(), packet.bytes_end(), 0)), true);
}

static void enable(int socket, int level, int option) {
  int on = 1;
  setsockopt(socket, level, option, &on, sizeof on);
}

Expected<std::unique_ptr<Connection>> Connection::listen(uint16_t port) {
  std::unique_ptr<Connection> connection(new Connection);
  int listener = connection->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  enable(listener, SOL_SOCKET, SO_REUSEADDR);
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t length = sizeof address;
  auto *generic = reinterpret_cast<sockaddr *>(&address);
  if (listener < 0 || bind(listener, generic, length) || ::listen(listener, 1) ||
      getsockname(listener, generic, &length))
    return createStringError("error: cannot listen for GDB on port " + Twine(port) + ": " +
                             sys::StrError());
  connection->boundPort = ntohs(address.sin_port);
  return connection;
}

Connection::~Connection() {
  for (int descriptor : {listener, client})
    if (descriptor >= 0)
      close(descriptor);
}

void Connection::accept() {
  client = sys::RetryAfterSignal(-1, accept4, listener, nullptr, nullptr, SOCK_CLOEXEC);
  close(std::exchange(listener, -1));
  enable(client, IPPROTO_TCP, TCP_NODELAY);
}

std::optional<char> Connection::next() {
  char byte = 0;
  if (sys::RetryAfterSignal(-1, recv, client, &byte, 1, 0) != 1)
    return std::nullopt;
  return byte;
}

/// A client that has gone shows at the next read.
void Connection::put(StringRef bytes) const {
  ::send(client, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::optional<std::string> Connection::receive() {
  std::string packet;
  while (std::optional<char> byte = next()) {
    if (*byte == '$' || packet.size() > packetBytes)
      packet.clear();
    if (*byte == '$' || !packet.empty())
      packet += *byte;
    if (packet.size() < 4 || packet[packet.size() - 3] != '#')
      continue;
    StringRef body = StringRef(packet).drop_front().drop_back(3);
    bool isIntact = StringRef(packet).ends_with_insensitive(checksum(body));
    put(isIntact ? "+" : "-");
    if (isIntact)
      return body.str();
    packet.clear();
  }
  return std::nullopt;
}

void Connection::send(StringRef packet) { put(("$" + packet + "#" + checksum(packet)).str()); }

bool Connection::isInterrupted() {
  constexpr char controlC = 3;
  for (pollfd wanted{client, POLLIN, 0}; poll(&wanted, 1, 0) > 0;)
    if (next().value_or(controlC) == controlC)
      return true;
  return false;
}

} // namespace sluice::gdb
