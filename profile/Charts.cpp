#include "profile/Charts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <set>

using namespace llvm;

namespace sluice::profile {
namespace {

constexpr double pageWidth = 1080, plotLeft = 130, plotWidth = 930;
constexpr size_t mostColumns = 620, mostBands = 130;
using Cell = ScratchpadMap::Cell;
constexpr double opacityOfUse[] = {0, 0.18, 0.55, 1};

StringRef colourOfArray(unsigned array) {
  static constexpr StringLiteral palette[] = {"#b5651d", "#0f8b8d", "#5a54c9", "#d9730d",
                                              "#c2408b", "#5c9e1f", "#1f78b4", "#a39200"};
  return array == temporaries ? "#566070" : palette[(array - 1) % std::size(palette)];
}

class Svg {
public:
  void box(double x, double y, double width, double height, StringRef colour, double opacity = 1,
           StringRef tip = "") {
    out << formatv(R"(<rect x="{0:F1}" y="{1:F1}" width="{2:F1}" height="{3:F1}" fill="{4}")", x, y,
                   width, height, colour);
    if (opacity < 1)
      out << formatv(R"( opacity="{0:F2}")", opacity);
    out << (tip.empty() ? "/>" : "><title>" + escape(tip) + "</title></rect>");
  }
  /// `style` names classes of the style sheet.
  void text(double x, double y, StringRef style, StringRef words) {
    out << formatv(R"(<text x="{0:F1}" y="{1:F1}" class="{2}">{3}</text>)", x, y, style,
                   escape(words));
  }
  void line(double x1, double y1, double x2, double y2, StringRef style) {
    out << formatv(R"(<path d="M{0:F1} {1:F1}L{2:F1} {3:F1}" class="{4}"/>)", x1, y1, x2, y2,
                   style);
  }
  std::string finish(StringRef id, double width, double height) const {
    return formatv(R"(<svg id="{0}" role="img" aria-label="{0}" viewBox="0 0 {1:F0} {2:F0}">)", id,
                   width, height)
               .str() +
           body + "</svg>\n";
  }

  std::string body;
  raw_string_ostream out{body};
};

/// A chart whose horizontal axis is the run, in columns that each merge some intervals.
template <typename Column>
class TimeChart : public Svg {
public:
  template <size_t Most>
  TimeChart(const Series<Column, Most> &series, uint64_t runCycles)
      : cycles(std::max<uint64_t>(runCycles, 1)) {
    size_t group = std::max<size_t>(divideCeil(series.intervals.size(), mostColumns), 1);
    columnCycles = group * series.intervalCycles;
    for (auto [index, interval] : enumerate(series.intervals))
      if (index % group == 0)
        columns.push_back(interval);
      else
        columns.back().merge(interval);
  }

  double edge(size_t column) const { return place(std::min(column * columnCycles, cycles)); }

  /// Calls `visit(value, left, width)` for each stretch of columns that have one value.
  void forEachStretch(auto valueOf, auto visit) const {
    for (size_t first = 0, end = 0; first < columns.size(); first = end) {
      auto value = valueOf(columns[first]);
      while (end < columns.size() && valueOf(columns[end]) == value)
        ++end;
      visit(value, edge(first), edge(end) - edge(first));
    }
  }

  void label(double y, StringRef words) { text(plotLeft - 8, y + 4, "end", words); }

  void axis(double y) {
    uint64_t step = 1;
    for (unsigned turn = 0; cycles / step > 9; ++turn)
      step = turn % 3 == 1 ? step / 2 * 5 : step * 2;
    label(y + 13, "cycle");
    for (uint64_t cycle = 0; cycle <= cycles; cycle += step) {
      line(place(cycle), y, place(cycle), y + 5, "tick");
      text(place(cycle), y + 17, "middle faint", formatv("{0:N}", cycle).str());
    }
  }

  std::vector<Column> columns;

private:
  double place(uint64_t cycle) const { return plotLeft + plotWidth * cycle / cycles; }

  uint64_t cycles, columnCycles;
};

class Timeline : public TimeChart<Interval> {
public:
  explicit Timeline(const Profile &profile)
      : TimeChart(profile.timeline, profile.cycles), profile(profile) {}

  std::string draw() {
    drawNests();
    drawStack("core", 96, causeColours, [](const Interval &column) { return column.cycles.of; });
    drawStreams();
    static constexpr StringLiteral busColours[] = {"#44546a", "#9fb0c7"};
    drawStack("DRAM bus", 44, busColours, [](const Interval &column) {
      return std::array{column.readBeats, column.writeBeats};
    });
    axis(top - gap);
    std::string legend;
    for (auto [name, colour] : zip(causeNames, causeColours))
      legend += legendEntry(colour, name.phrase);
    legend += legendEntry(busColours[0], "bus reads") + legendEntry(busColours[1], "bus writes");
    return finish("timeline", pageWidth, top + 16) + "<p class=\"legend\">" + legend + "</p>\n";
  }

private:
  static constexpr double gap = 6, laneHeight = 14;

  void drawNests() {
    constexpr double height = 18, letterWidth = 6.5;
    label(top + height / 2, "loop nest");
    forEachStretch(std::mem_fn(&Interval::busiestNest), [&](unsigned index, double x, double span) {
      const Nest &nest = profile.nests[index];
      box(x, top, span, height, "#566070", 0.12 + 0.13 * (index % 4), nest.title());
      for (const std::string &words : {nest.title(), nest.line ? utostr(nest.line) : ""})
        if (letterWidth * words.size() + 2 < span)
          return text(x + span / 2, top + 13, "middle", words);
    });
    top += height + gap;
  }

  /// Each layer is painted from the floor, so the highest goes first.
  void drawStack(StringRef name, double height, ArrayRef<StringLiteral> colours, auto countsOf) {
    label(top + height / 2, name);
    box(plotLeft, top, plotWidth, height, "#f1f3f6");
    for (size_t layer = colours.size(); layer-- > 0;) {
      out << formatv(R"(<path fill="{0}" d="M{1:F1} {2:F1})", colours[layer], plotLeft,
                     top + height);
      for (auto [index, column] : enumerate(columns)) {
        auto counts = countsOf(column);
        double share = sum_of(ArrayRef(counts).take_front(layer + 1), 0.0) / column.cycles.total();
        out << formatv("V{0:F1}H{1:F1}", top + height * (1 - std::min(share, 1.0)),
                       edge(index + 1));
      }
      out << formatv(R"(V{0:F1}Z"/>)", top + height);
    }
    top += height + gap;
  }

  void drawStreams() {
    std::set<Stream> streams;
    for (const Interval &column : columns)
      streams.insert(column.streams.begin(), column.streams.end());
    for (Stream stream : streams) {
      label(top + laneHeight / 2, profile.title(stream));
      box(plotLeft, top, plotWidth, laneHeight, "#f1f3f6");
      forEachStretch([&](const Interval &column) { return column.streams.contains(stream); },
                     [&](bool isMoving, double x, double span) {
                       if (isMoving)
                         box(x, top, span, laneHeight, colourOfArray(stream.array));
                     });
      top += laneHeight + gap / 2;
    }
    top += gap / 2;
  }

  const Profile &profile;
  double top = 0;
};

} // namespace

std::string escape(StringRef text) {
  std::string escaped;
  raw_string_ostream out(escaped);
  printHTMLEscaped(asUtf8(text), out);
  return escaped;
}

std::string legendEntry(StringRef colour, StringRef text, double opacity) {
  return formatv(R"(<span><i style="background:{0};opacity:{1:F2}"></i>{2}</span>)", colour,
                 opacity, escape(text));
}

std::string drawTimeline(const Profile &profile) { return Timeline(profile).draw(); }

std::string drawScratchpad(const Profile &profile) {
  using Snapshot = ScratchpadMap::Snapshot;
  constexpr double top = 6, height = 200;
  const ScratchpadMap &map = profile.scratchpad;
  TimeChart<Snapshot> chart(map.history, profile.cycles);
  size_t used = 1;
  for (auto [band, cell] : enumerate(map.history.intervals.back().cells))
    if (cell.use != Cell::Empty)
      used = band + 1;
  size_t group = divideCeil(used, mostBands);
  auto level = [&](size_t band) { return top + height * std::min(band, used) / used; };

  chart.box(plotLeft, top, plotWidth, height, "#f8f9fb");
  std::set<unsigned> arrays;
  for (size_t band = 0; band < used; band += group) {
    auto cellOf = [&](const Snapshot &column) {
      Cell merged;
      for (Cell cell : ArrayRef(column.cells).drop_front(band).take_front(group))
        merged.merge(cell);
      return merged;
    };
    chart.forEachStretch(cellOf, [&](Cell cell, double x, double span) {
      if (cell.use == Cell::Empty)
        return;
      arrays.insert(cell.array);
      auto snap = [](double y) { return std::round(10 * y) / 10; };
      double y = snap(level(band));
      chart.box(x, y, span, snap(level(band + group)) - y, colourOfArray(cell.array),
                opacityOfUse[cell.use]);
    });
  }
  for (size_t band = 0; band <= used; band += PowerOf2Ceil(divideCeil(used, 6)))
    chart.label(level(band), formatv("{0:x8}", map.memory.base + band * map.bandBytes).str());
  chart.axis(top + height);

  std::string legend;
  for (unsigned array : arrays)
    legend += legendEntry(colourOfArray(array), profile.arrays[array]);
  legend += "<span>Shades:</span>";
  for (auto [use, words] : {std::pair{Cell::Held, "held"},
                            {Cell::Stored, "stored by the core"},
                            {Cell::Moving, "in a transfer"}})
    legend += legendEntry("#1c2430", words, opacityOfUse[use]);
  return chart.finish("scratchpad", pageWidth, top + height + 22) + "<p class=\"legend\">" +
         legend + "</p>\n";
}

std::string Roofline::draw() const {
  constexpr double left = 46, top = 14, width = 440, height = 200;
  // Both axes are base-2 logarithms. A run with no operations or no bytes sits on the edge.
  double ridge = std::log2(peakOperations / peakBytes), peak = std::log2(peakOperations);
  double intensity = operations ? std::log2(operations / bytes) : -HUGE_VAL;
  intensity = std::clamp(intensity, ridge - 10, ridge + 10);
  double speed = std::max(operations ? std::log2(operations / cycles) : -HUGE_VAL, peak - 11);
  int west = std::floor(std::min(ridge - 3, intensity - 1));
  int east = std::ceil(std::max(ridge + 4, intensity + 1));
  int north = std::ceil(peak + 0.5);
  int south = std::floor(std::min(peak + west - ridge, speed - 0.5));
  auto x = [&](double value) { return left + width * (value - west) / (east - west); };
  auto y = [&](double value) { return top + height * (north - value) / (north - south); };
  auto power = [](int log) { return log < 0 ? "1/" + utostr(1ULL << -log) : utostr(1ULL << log); };

  Svg svg;
  for (int log = west; log <= east; log += east - west > 11 ? 2 : 1) {
    svg.line(x(log), top, x(log), top + height, "grid");
    svg.text(x(log), top + height + 15, "middle faint", power(log));
  }
  for (int log = north; log >= south; log -= north - south > 9 ? 2 : 1) {
    svg.line(left, y(log), left + width, y(log), "grid");
    svg.text(left - 6, y(log) + 4, "end faint", power(log));
  }
  svg.line(x(west), y(peak + west - ridge), x(ridge), y(peak), "roof");
  svg.line(x(ridge), y(peak), x(east), y(peak), "roof");
  svg.out << formatv(R"(<circle cx="{0:F1}" cy="{1:F1}" r="6" fill="{2}"/>)", x(intensity),
                     y(speed), causeColours[Dma]);
  svg.text(x(intensity), y(speed) + 20, "middle", "this run");
  svg.text(left + 6, top + 13, "faint", "lane operations a cycle");
  svg.text(left + width / 2, top + height + 32, "middle faint", "lane operations a DRAM byte");
  return svg.finish("roofline", left + width + 20, top + height + 38);
}

} // namespace sluice::profile
