#include "profile/Profile.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace llvm;

namespace sluice::profile {

uint64_t Cycles::total() const { return std::reduce(of.begin(), of.end()); }

void Cycles::merge(const Cycles &other) {
  for (auto [sum, more] : zip(of, other.of))
    sum += more;
  latency += other.latency;
}

std::string Nest::title() const { return line ? name + ", line " + std::to_string(line) : name; }

void Interval::merge(const Interval &later) {
  cycles.merge(later.cycles);
  readBeats += later.readBeats;
  writeBeats += later.writeBeats;
  for (auto [nest, count] : later.nestCycles)
    nestCycles[nest] += count;
  streams.insert_range(later.streams);
}

unsigned Interval::busiestNest() const {
  std::pair<uint64_t, unsigned> busiest;
  for (auto [nest, count] : nestCycles)
    busiest = std::max(busiest, {count, nest});
  return busiest.second;
}

std::vector<Profile::Row> Profile::rows() const {
  std::vector<Cycles> sums(nests.size());
  std::vector<std::vector<unsigned>> inner(nests.size());
  for (unsigned nest = nests.size(); nest-- > 0;) {
    sums[nest].merge(nests[nest].own);
    if (nest == 0 || sums[nest].total() == 0)
      continue;
    sums[nests[nest].parent].merge(sums[nest]);
    inner[nests[nest].parent].push_back(nest);
  }
  std::vector<Row> result;
  for (std::vector<Row> pending{{0, 0, sums[0]}}; !pending.empty();) {
    Row row = result.emplace_back(pending.back());
    pending.pop_back();
    for (unsigned nest : inner[row.nest])
      pending.push_back({nest, row.depth + 1, sums[nest]});
  }
  return result;
}

std::string Profile::title(Stream stream) const {
  if (stream.direction == Stream::Within)
    return "copies";
  return arrays[stream.array] + (stream.direction == Stream::In ? " in" : " out");
}

void Profile::printTable(raw_ostream &out) const {
  std::vector<Row> table = rows();
  auto label = [&](const Row &row) {
    return std::string(2 * size_t{row.depth}, ' ') + nests[row.nest].title();
  };
  size_t width = 9;
  for (const Row &row : table)
    width = std::max(width, label(row).size());

  out << "  " << left_justify("loop nest", width) << formatv("{0,13}", "cycles");
  for (const CauseName &name : causeNames)
    out << formatv("{0,9}", name.heading);
  for (const Row &row : table) {
    out << "\n  " << left_justify(label(row), width) << formatv("{0,13:N}", row.cycles.total());
    for (uint64_t count : row.cycles.of)
      out << formatv("{0,9:P1}", double(count) / std::max<uint64_t>(row.cycles.total(), 1));
  }
  out << "\n";
}

void Profile::printJson(json::OStream &json) const {
  auto split = [&](const Cycles &part) {
    json.attribute("cycles", part.total());
    for (auto [name, count] : zip(causeNames, part.of))
      json.attribute(name.key, count);
    json.attribute("compute_latency", part.latency);
  };
  std::vector<Row> table = rows();
  json.object([&] {
    split(table.front().cycles);
    json.attribute("lane_operations", laneOperations);
    json.attribute("dram_bytes", dramBytes);
    json.attributeArray("nests", [&] {
      for (const Row &row : table)
        json.object([&] {
          const Nest &nest = nests[row.nest];
          json.attribute("name", asUtf8(nest.name));
          if (nest.line)
            json.attribute("line", nest.line);
          json.attribute("depth", row.depth);
          split(nest.own);
        });
    });
  });
}

std::string asUtf8(StringRef text) { return json::isUTF8(text) ? text.str() : json::fixUTF8(text); }

} // namespace sluice::profile
