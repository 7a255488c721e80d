// The profile as a trace for Perfetto. Complete events on one thread must nest; transfers overlap
// as they please, so they are asynchronous events.
#include "profile/Profile.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace sluice::profile {
namespace {

enum Thread { Nests = 1, Waits };

class TraceWriter {
public:
  TraceWriter(const Profile &profile, json::OStream &json) : profile(profile), json(json) {}

  void writeNames() {
    event("M", "process_name", 0, Nests, {{"args", json::Object{{"name", title(0)}}}});
    for (auto [thread, name] : {std::pair{Nests, "Loop nests"}, {Waits, "Waiting for DMA"}})
      event("M", "thread_name", 0, thread, {{"args", json::Object{{"name", name}}}});
  }

  /// Each interval counts for its busiest nest, and for those around that one.
  void writeNests() {
    std::vector<Span> open;
    auto closeDownTo = [&](size_t depth, uint64_t now) {
      for (; open.size() > depth; open.pop_back())
        event("E", title(open.back().nest), now, Nests, {});
    };
    for (auto [index, interval] : enumerate(profile.timeline.intervals)) {
      std::vector<unsigned> path{interval.busiestNest()};
      while (path.front() != 0)
        path.insert(path.begin(), profile.nests[path.front()].parent);
      size_t shared = std::ranges::mismatch(open, path, {}, &Span::nest).in1 - open.begin();
      uint64_t now = index * profile.timeline.intervalCycles;
      closeDownTo(shared, now);
      for (unsigned nest : drop_begin(path, shared))
        event("B", title(open.emplace_back(now, now, nest).nest), now, Nests, {});
    }
    closeDownTo(0, profile.cycles);
  }

  void writeWaits() {
    for (const Span &wait : profile.dmaWaits)
      event("X", "wait", wait.begin, Waits,
            {{"dur", wait.end - wait.begin}, {"args", json::Object{{"nest", title(wait.nest)}}}});
  }

  void writeTransfers() {
    for (auto [id, span] : enumerate(profile.transfers)) {
      const sim::Transfer &transfer = span.transfer;
      json::Object details{{"source", formatv("{0:x8}", transfer.source).str()},
                           {"destination", formatv("{0:x8}", transfer.destination).str()},
                           {"row bytes", transfer.rowBytes},
                           {"rows", iss::rowCount(transfer)},
                           {"tag", transfer.tag},
                           {"nest", title(span.nest)}};
      std::string name = asUtf8(profile.title(span.stream)), key = formatv("{0:x}", id + 1);
      event("b", name, span.begin, Nests,
            {{"cat", "transfer"}, {"id", key}, {"args", std::move(details)}});
      event("e", name, span.end, Nests, {{"cat", "transfer"}, {"id", key}});
    }
  }

  void writeCounters() {
    json::Object lastCauses, lastBus;
    for (auto [index, interval] : enumerate(profile.timeline.intervals)) {
      auto percent = [&](uint64_t count) { return 100 * count / interval.cycles.total(); };
      auto update = [&](StringRef name, json::Object &last, json::Object values) {
        if (values != std::exchange(last, values))
          event("C", name, index * profile.timeline.intervalCycles, Nests,
                {{"args", std::move(values)}});
      };
      json::Object causes;
      for (auto [name, count] : zip(causeNames, interval.cycles.of))
        causes[name.phrase] = percent(count);
      update("Cycles %", lastCauses, std::move(causes));
      update("DRAM bus %", lastBus,
             json::Object{{"read", percent(interval.readBeats)},
                          {"write", percent(interval.writeBeats)}});
    }
  }

private:
  std::string title(unsigned nest) const { return asUtf8(profile.nests[nest].title()); }

  void event(StringRef phase, StringRef name, uint64_t cycle, Thread thread,
             std::initializer_list<std::pair<StringRef, json::Value>> more) {
    json::Object fields;
    for (const auto &[key, value] : more)
      fields[key] = value;
    fields["ph"] = phase;
    fields["name"] = name;
    fields["ts"] = cycle;
    fields["pid"] = 1;
    fields["tid"] = int{thread};
    json.value(std::move(fields));
  }

  const Profile &profile;
  json::OStream &json;
};

} // namespace

std::string printTraceEvents(const Profile &profile) {
  std::string text;
  raw_string_ostream out(text);
  json::OStream json(out);
  json.object([&] {
    json.attributeArray("traceEvents", [&] {
      TraceWriter writer(profile, json);
      writer.writeNames();
      writer.writeNests();
      writer.writeWaits();
      writer.writeTransfers();
      writer.writeCounters();
    });
  });
  return text + "\n";
}

} // namespace sluice::profile
