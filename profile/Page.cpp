#include "profile/Page.h"

#include "profile/Charts.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace sluice::profile {
namespace {

constexpr StringLiteral head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 14px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 1080px; margin: 24px auto; padding: 0 24px; overflow-wrap: anywhere }
h1 { font-size: 24px; margin: 0 }
h2 { font-size: 16px; margin: 22px 0 8px; padding-bottom: 4px; border-bottom: 1px solid #dde1e7 }
p { margin: 4px 0 }
.faint, th, .legend, dt { color: #5b6573; fill: #5b6573 }
.problem { color: #a52338; white-space: pre-wrap }
dl { display: flex; flex-wrap: wrap; gap: 12px; margin: 14px 0 0 }
dl div { flex: 1 0 140px; background: #f1f3f6; border-radius: 6px; padding: 8px 14px }
dt { font-size: 12px }
dd { font-size: 21px; font-weight: 600; margin: 0 }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: right; padding: 2px 0 2px 14px; font-weight: 400; white-space: nowrap }
th { font-size: 12px }
th:first-child, td:first-child { text-align: left; padding-left: 0; white-space: normal }
td:last-child { width: 22% }
.bar { display: flex; height: 12px }
i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px }
.legend { font-size: 12px; margin-left: 12% }
.legend span { margin-right: 16px; white-space: nowrap }
svg { display: block; width: 100%; font-size: 11px; fill: #1c2430 }
rect { shape-rendering: crispEdges }
.end { text-anchor: end }
.middle { text-anchor: middle }
.tick { stroke: #8a93a0 }
.grid { stroke: #e6e9ee }
.roof { stroke: #1c2430; stroke-width: 2; stroke-linecap: round }
.halves { display: flex; flex-wrap: wrap; column-gap: 32px }
.halves section { flex: 1 1 400px; min-width: 0 }
ul { margin: 0; padding-left: 18px; font-size: 13px }
pre { background: #f8f9fb; padding: 12px; font-size: 12px; overflow-x: auto }
</style>
)";

double shareOf(double part, double whole) { return whole ? part / whole : 0; }

void printNests(const Profile &profile, raw_ostream &out) {
  out << "<h2>Where the cycles go</h2>\n<table id=\"nests\"><tr><th>loop nest<th>cycles";
  for (auto [name, colour] : zip(causeNames, causeColours))
    out << "<th>" << legendEntry(colour, name.phrase);
  out << "<th>\n";
  for (const Profile::Row &row : profile.rows()) {
    out << formatv(R"(<tr><td style="padding-left:{0}px">{1}<td>{2:N})", 14 * row.depth,
                   escape(profile.nests[row.nest].title()), row.cycles.total());
    for (uint64_t count : row.cycles.of)
      out << formatv("<td>{0:P1}", shareOf(count, row.cycles.total()));
    out << "<td><div class=\"bar\">";
    for (auto [count, colour] : zip(row.cycles.of, causeColours))
      out << formatv(R"(<span style="width:{0:P2};background:{1}"></span>)",
                     shareOf(count, profile.cycles), colour);
    out << "</div>\n";
  }
  out << "</table>\n";
}

} // namespace

std::string Page::print() const {
  // A direct access takes a whole beat of the bus.
  double busBytes = target.dram.bytesPerCycle;
  double lanes = target.vector.hasIntegers ? target.vector.datapathBits / 32.0 : 1;
  Roofline roofline{lanes, busBytes, double(profile.laneOperations),
                    profile.dramBytes + busBytes * counters.directAccesses, double(profile.cycles)};
  std::string text(head), name = escape(profile.nests.front().name);
  raw_string_ostream out(text);
  out << formatv("<title>{0}</title>\n<h1>{0}</h1>\n<p class=\"faint\">{1} on target {2}</p>\n",
                 name, escape(subject), escape(target.name));
  for (const std::string &problem : problems)
    out << "<p class=\"problem\">" << escape(problem) << "</p>\n";

  out << formatv("<dl><div><dt>cycles<dd>{0:N}</div>", profile.cycles);
  for (auto [label, cycles] : {std::pair{"of the roofline, as executed", roofline.bound()},
                               {"vector pipe busy", counters.vectorArithmeticCycles},
                               {"vector pipe awaits a result", profile.rows()[0].cycles.latency},
                               {"DRAM bus busy", counters.busCycles}})
    out << formatv("<div><dt>{0}<dd>{1:P1}</div>", label, shareOf(cycles, profile.cycles));
  out << "</dl>\n";

  printNests(profile, out);
  out << "<h2>Transfers against compute</h2>\n" << drawTimeline(profile);
  out << "<h2>The scratchpad over time</h2>\n" << drawScratchpad(profile);
  out << "<div class=\"halves\"><section><h2>Roofline</h2>\n" << roofline.draw();
  out << formatv("<p class=\"faint\">{0:N} lane operations as executed and {1:N} bytes of DRAM "
                 "traffic need at least {2:N} cycles, by the {3}.</p>\n",
                 profile.laneOperations, uint64_t(roofline.bytes), uint64_t(roofline.bound()),
                 roofline.isBusBound() ? "bus" : "lanes");
  out << "</section><section><h2>Remarks</h2>\n<ul id=\"remarks\">\n";
  for (const std::string &remark : remarks)
    out << "<li>" << escape(remark) << "\n";
  out << "</ul>" << (remarks.empty() ? "<p class=\"faint\">None.</p>" : "") << "</section></div>\n";
  if (!plan.empty())
    out << "<h2>Plan</h2>\n<pre id=\"plan\">" << escape(plan) << "</pre>\n";
  return text + "</html>\n";
}

} // namespace sluice::profile
