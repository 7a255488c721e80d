#include "sim/bringup/Result.h"

#include "sim/random/AssemblyText.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace sluice::bringup {
namespace {

using random::text;
using Status = Result::Status;

constexpr StringRef statusNames[] = {"not run", "passed", "failed", "skipped", "written", "error"};

/// XML has no way to write most control characters.
std::string escaped(StringRef raw) {
  std::string clean = json::fixUTF8(raw), result;
  std::ranges::replace_if(clean, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
  raw_string_ostream out(result);
  printHTMLEscaped(clean, out);
  return result;
}

std::string totals(ArrayRef<Result> results) {
  auto count = [&](Status status) { return std::ranges::count(results, status, &Result::status); };
  double seconds = 0;
  for (const Result &result : results)
    seconds += result.seconds;
  return text(R"(tests="{0}" failures="{1}" errors="{2}" skipped="{3}" time="{4:f3}")",
              results.size(), count(Status::Failed), count(Status::Error),
              count(Status::Skipped) + count(Status::NotRun) + count(Status::Written), seconds);
}

std::string bodyOf(const Result &result) {
  switch (result.status) {
  case Status::Passed:
    return text("<system-out>{0} cycles\n{1}</system-out>", result.cycles,
                escaped(join(result.measurements, "\n")));
  case Status::Failed:
    return text(R"(<failure type="{0}" message="{1}">{2}</failure>)", result.block,
                escaped(result.what), escaped(result.failureText()));
  case Status::Error:
    return text(R"(<error message="{0}"/>)", escaped(result.reason));
  default:
    return text(R"(<skipped message="{0}"/>)",
                result.reason.empty() ? "not run" : escaped(result.reason));
  }
}

} // namespace

std::string Result::failureText() const {
  std::string lines;
  auto add = [&](StringRef label, StringRef value) {
    lines += text("  {0,-13} {1}\n", label, value);
  };
  add("stage", stage());
  add("likely block", block);
  add("checking", what);
  add("expected", expected);
  add("actual", actual);
  add("repeat with", command);
  for (auto [index, line] : enumerate(listing))
    add(index ? "" : "shrunk to", line);
  for (auto [index, file] : enumerate(files))
    add(index ? "waveform" : "program", file);
  if (!reason.empty())
    add("note", reason);
  return lines;
}

json::Value toJSON(const Result &result) {
  json::Object object{{"name", json::fixUTF8(result.name)},
                      {"stage", result.stage()},
                      {"status", statusNames[int(result.status)]},
                      {"cycles", result.cycles}};
  for (auto [key, field] : {std::pair{"reason", &result.reason},
                            {"block", &result.block},
                            {"what", &result.what},
                            {"expected", &result.expected},
                            {"actual", &result.actual},
                            {"command", &result.command}})
    if (!field->empty())
      object[key] = json::fixUTF8(*field);
  for (auto [key, lines] : {std::pair{"measurements", &result.measurements},
                            {"listing", &result.listing},
                            {"files", &result.files}})
    if (!lines->empty())
      object[key] = json::Array(map_range(*lines, json::fixUTF8));
  return object;
}

void readResult(const json::Value &value, Result &result) {
  json::Path::Root root;
  json::ObjectMapper mapper(value, root);
  std::string status;
  mapper.map("status", status);
  result.status = Status(find(statusNames, status) - statusNames);
  mapper.map("cycles", result.cycles);
  mapper.map("seconds", result.seconds);
  for (auto [key, field] : {std::pair<StringLiteral, std::string *>{"reason", &result.reason},
                            {"block", &result.block},
                            {"what", &result.what},
                            {"expected", &result.expected},
                            {"actual", &result.actual},
                            {"command", &result.command}})
    mapper.mapOptional(key, *field);
  mapper.mapOptional("measurements", result.measurements);
  mapper.mapOptional("covered", result.covered);
  mapper.mapOptional("listing", result.listing);
  mapper.mapOptional("files", result.files);
}

std::string junitOf(ArrayRef<Result> results, StringRef targetName) {
  std::string xml = text("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                         "<testsuites name=\"sluice bringup\" {0}>\n",
                         totals(results));
  while (!results.empty()) {
    StringRef stage = results.front().stage();
    ArrayRef group = results.take_while([&](const Result &each) { return each.stage() == stage; });
    results = results.drop_front(group.size());
    std::string suite = escaped(text("{0}.{1}", targetName, stage));
    xml += text("  <testsuite name=\"{0}\" {1}>\n", suite, totals(group));
    for (const Result &result : group)
      xml += text("    <testcase classname=\"{0}\" name=\"{1}\" time=\"{2:f3}\">{3}</testcase>\n",
                  suite, escaped(result.name), result.seconds, bodyOf(result));
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

} // namespace sluice::bringup
