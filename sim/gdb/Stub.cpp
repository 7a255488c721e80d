#include "sim/gdb/Stub.h"

#include "sim/gdb/Connection.h"
#include "sim/gdb/Registers.h"
#include "sim/iss/IssDevice.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;
using Status = sluice::sim::RunResult::Status;

namespace sluice::gdb {
namespace {

/// GDB's own numbers, which are not the host's.
enum Signal : uint8_t { Interrupt = 2, Illegal = 4, Trap = 5, Segfault = 11, Alarm = 14 };

constexpr const char *success = "OK", *refusal = "E01", *unsupported = "";

/// Takes a hexadecimal number, and the separator behind it, off the front of `text`.
bool take(StringRef &text, uint32_t &number) {
  StringRef digits = text.take_while(isHexDigit);
  text = text.substr(digits.size() + 1);
  return !digits.getAsInteger(16, number);
}

class Session {
public:
  Session(iss::IssDevice &simulator, Connection &connection)
      : simulator(simulator), hart(simulator.hart), connection(connection) {}

  /// Serves until the program has ended or GDB has left.
  void serve() {
    while (!isOver) {
      std::optional<std::string> packet = connection.receive();
      if (!packet || *packet == "k")
        return hart.fault("GDB ended the program", control::Aborted);
      connection.send(packet->empty() ? unsupported : answer(*packet));
    }
  }

private:
  /// As the `Z` packet numbers them.
  enum Kind : uint32_t { Software, Hardware, WriteWatch, ReadWatch, AccessWatch };
  using Point = std::tuple<uint32_t, uint32_t, uint32_t>; ///< Kind, address and length.

  std::string answer(StringRef packet) {
    StringRef rest = packet.drop_front();
    uint32_t number = 0;
    std::string bytes;
    switch (packet.front()) {
    case '?':
      return "S" + toHex(Trap);
    case 'g':
      for (; number < coreRegisters; ++number)
        bytes += toHex(readRegister(hart, number));
      return bytes;
    case 'p':
      bytes = take(rest, number) ? toHex(readRegister(hart, number)) : "";
      return bytes.empty() ? refusal : bytes;
    case 'P':
      return take(rest, number) && tryGetFromHex(rest, bytes) &&
                     writeRegister(hart, number, arrayRefFromStringRef(bytes))
                 ? success
                 : refusal;
    case 'm':
    case 'M':
      return accessMemory(packet.front() == 'M', rest);
    case 'z':
    case 'Z':
      return changePoint(packet.front() == 'Z', rest);
    case 'c':
    case 'C':
      return resume(false);
    case 's':
    case 'S':
      return resume(true);
    case 'D':
      isOver = true;
      return success;
    case 'H':
      return success;
    default:
      return query(packet);
    }
  }

  std::string query(StringRef packet) {
    if (packet.starts_with("qSupported"))
      return formatv("PacketSize={0:x-};qXfer:features:read+", Connection::packetBytes);
    if (!packet.consume_front("qXfer:features:read:target.xml:"))
      return unsupported;
    uint32_t offset = 0, length = 0;
    if (!take(packet, offset) || !take(packet, length))
      return refusal;
    std::string description = targetDescription(hart);
    StringRef remaining = StringRef(description).substr(offset);
    return ((remaining.size() > length ? "m" : "l") + remaining.take_front(length)).str();
  }

  std::string accessMemory(bool isWrite, StringRef arguments) {
    uint32_t address = 0, length = 0;
    if (!take(arguments, address) || !take(arguments, length) || length > Connection::packetBytes)
      return refusal;
    if (!isWrite) {
      std::vector<uint8_t> bytes(length);
      return errorToBool(hart.hostRead(address, bytes)) ? refusal : toHex(bytes);
    }
    std::string bytes;
    if (!tryGetFromHex(arguments, bytes) || bytes.size() != length ||
        errorToBool(hart.hostWrite(address, arrayRefFromStringRef(bytes))))
      return refusal;
    if (hart.sanitizer)
      hart.sanitizer->markWritten(address, length);
    return success;
  }

  std::string changePoint(bool inserts, StringRef arguments) {
    uint32_t kind = 0, address = 0, length = 0;
    if (!take(arguments, kind) || !take(arguments, address) || !take(arguments, length))
      return refusal;
    if (kind > AccessWatch)
      return unsupported;
    if (inserts)
      points.emplace(kind, address, length);
    else
      points.erase({kind, address, length});
    return success;
  }

  bool isAtBreakpoint() const {
    return any_of(points, [&](const Point &point) {
      return std::get<0>(point) <= Hardware && std::get<1>(point) == hart.pc;
    });
  }

  std::optional<std::string> watchpointHit(const iss::Effects &effects) const {
    for (auto [kind, address, length] : points) {
      auto meets = [&](uint32_t first, uint32_t bytes) {
        return first - address < length || address - first < bytes;
      };
      auto touches = [&](const auto &element) { return meets(element.address, element.bytes); };
      bool reads = any_of(effects.loads, touches), writes = any_of(effects.stores, touches);
      if (const auto &transfer = effects.transfer; transfer && !hart.isStopped())
        iss::forEachRow(*transfer, [&](uint32_t source, uint32_t destination) {
          reads |= meets(source, transfer->rowBytes);
          writes |= meets(destination, transfer->rowBytes);
        });
      if (kind >= WriteWatch && ((reads && kind != WriteWatch) || (writes && kind != ReadWatch)))
        return formatv("T{0}{1}watch:{2:x-};", toHex(Trap),
                       kind == WriteWatch  ? ""
                       : kind == ReadWatch ? "r"
                                           : "a",
                       address)
            .str();
    }
    return std::nullopt;
  }

  std::string resume(bool once) {
    constexpr uint64_t pollInterval = 1 << 14;
    while (!hart.isStopped()) {
      // GDB takes a breakpoint out before it steps over it.
      if (!once && isAtBreakpoint())
        return "S" + toHex(Trap);
      if (auto hit = watchpointHit(simulator.step()))
        return *hit;
      if (once && !hart.isStopped())
        return "S" + toHex(Trap);
      if (hart.steps % pollInterval == 0 && connection.isInterrupted())
        return "S" + toHex(Interrupt);
    }
    return reportEnd();
  }

  /// A fault stops the program for inspection first, and ends it when GDB goes on.
  std::string reportEnd() {
    sim::RunResult result = hart.result();
    if (!hart.stop.cause) {
      isOver = true;
      return "W" + toHex(uint8_t(result.status == Status::Passed
                                     ? 0
                                     : std::clamp<uint32_t>(result.failureCode, 1, 255)));
    }
    Signal signal = result.status == Status::TimedOut                ? Alarm
                    : hart.stop.cause == control::IllegalInstruction ? Illegal
                    : hart.stop.cause == control::Breakpoint         ? Trap
                                                                     : Segfault;
    isOver = std::exchange(hasShownFault, true);
    if (!isOver && !result.fault.empty())
      connection.send("O" + toHex(result.fault + "\n"));
    return (isOver ? "X" : "S") + toHex(signal);
  }

  iss::IssDevice &simulator;
  iss::Hart &hart;
  Connection &connection;
  std::set<Point> points;
  bool isOver = false, hasShownFault = false;
};

struct DebuggedDevice final : sim::Device {
  Error write(uint32_t address, ArrayRef<uint8_t> bytes) override {
    return simulator->write(address, bytes);
  }
  Error read(uint32_t address, MutableArrayRef<uint8_t> bytes) override {
    return simulator->read(address, bytes);
  }

  sim::RunResult run(const sim::RunRequest &request) override {
    simulator->hart.start(request);
    if (std::unique_ptr<Connection> client = std::move(connection)) {
      errs() << "note: waiting for GDB: target remote 127.0.0.1:" << client->port() << "\n";
      client->accept();
      Session(*simulator, *client).serve();
    }
    return simulator->runOn(request);
  }

  std::unique_ptr<iss::IssDevice> simulator;
  std::unique_ptr<Connection> connection;
};

} // namespace

Expected<std::unique_ptr<sim::Device>> createDebuggedDevice(const Target &target,
                                                            const sim::DeviceOptions &options) {
  auto device = std::make_unique<DebuggedDevice>();
  if (Error error = Connection::listen(*options.gdbPort).moveInto(device->connection))
    return error;
  if (Error error = iss::IssDevice::create(target, options).moveInto(device->simulator))
    return error;
  return device;
}

} // namespace sluice::gdb
