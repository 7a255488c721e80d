#include "fuzz/Loops.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace sluice::fuzz {

/// Makes the loop's range a triangle or a band.
void Loops::followOuterLoop(Header &header) {
  if (accesses.counters.empty() || !accesses.counters.back().isAffine)
    return;
  const Variable &outer = accesses.counters.back();
  size_t shape = choices.between(0, 2);
  std::string end = header.counter.extent.empty() ? std::to_string(header.counter.high + 1) : "s";
  std::string symbols = header.counter.extent.empty() ? "" : "[s]";
  std::string operands = header.counter.extent.empty() ? "" : "[" + header.counter.extent + "]";
  if (shape != 0)
    header.lower = text("max affine_map<(d) -> ({0}, d - {1})>({2})", header.counter.low,
                        choices.between(0, 6), outer.name);
  if (shape != 1)
    header.upper = text("min affine_map<(d){0} -> ({1}, d + {2})>({3}){4}", symbols, end,
                        choices.between(0, 12), outer.name, operands);
}

Loops::Header Loops::chooseHeader(int64_t trips) {
  Choices::Scope scope(choices);
  Header header;
  header.form = Form(choices.weighted({prefersScf ? 10U : 96U, prefersScf ? 85U : 3U, 1}));
  header.step = choices.percent(6) ? choices.between(2, 5) : 1;
  int64_t low = choices.percent(15) ? choices.pick({1, 1, 2, 3, -1, -9}) : 0;
  bool isDynamic = choices.percent(80) && storage.hasDynamicShapes;
  if (choices.percent(isDynamic ? 4 : 1))
    trips = choices.between(0, 1);
  // A step takes nothing from the work, and adds little to the arrays.
  int64_t end = low + (header.step > 1 && trips > 1 ? trips * 2 : trips);
  header.isEmpty = end <= low;
  header.counter = {"", low, std::max(low, end - 1), header.form == Form::Affine};
  if (isDynamic) {
    if (!extents.contains(end))
      extents[end] = storage.addSymbol(end);
    header.counter.extent = extents[end].name;
  }
  if (choices.percent(10) && header.form == Form::Affine && !header.isEmpty)
    followOuterLoop(header);
  return header;
}

void Loops::write(Header header, std::vector<Carried> &carried, Body body) {
  Variable &counter = header.counter;
  counter.name = code.freshName("i");
  bool isWhile = header.form == Form::While;
  auto bound = [&](int64_t value) {
    return header.form == Form::Affine ? std::to_string(value) : code.index(value);
  };
  if (header.lower.empty())
    header.lower = bound(counter.low);
  if (header.upper.empty())
    header.upper = counter.extent.empty() ? bound(counter.high + !header.isEmpty) : counter.extent;
  std::string step = bound(header.step);

  std::vector<std::string> names, starts, types, parameters, results;
  auto carry = [&](const std::string &name, const std::string &start, const std::string &type) {
    names.push_back(name);
    starts.push_back(name + " = " + start);
    types.push_back(type);
    parameters.push_back(name + ": " + type);
    results.push_back(code.freshName("r"));
  };
  for (Carried &value : carried) {
    std::string start = std::exchange(value.value, code.freshName("v"));
    carry(value.value, start, value.type.name());
  }
  if (isWhile)
    carry(counter.name, header.lower, "index");
  std::string assignment = results.empty() ? "" : join(results, ", ") + " = ";
  std::string typeList = join(types, ", ");
  StringRef dialect = header.form == Form::Affine ? "affine" : "scf";

  if (isWhile) {
    code.open(
        text("{0}scf.while ({1}) : ({2}) -> ({2})", assignment, join(starts, ", "), typeList));
    std::string more = code.op("arith.cmpi slt, {0}, {1} : index", counter.name, header.upper);
    code.line("scf.condition({0}) {1} : {2}", more, join(names, ", "), typeList);
    code.reopen("} do {");
    code.line("^body({0}):", join(parameters, ", "));
  } else {
    code.open(text(
        "{0}{1}.for {2} = {3} to {4}{5}{6}", assignment, dialect, counter.name, header.lower,
        header.upper, step == "1" ? "" : " step " + step,
        carried.empty() ? "" : text(" iter_args({0}) -> ({1})", join(starts, ", "), typeList)));
  }

  SaveAndRestore reach(accesses.isUnreached, accesses.isUnreached || header.isEmpty);
  accesses.counters.push_back(counter);
  body(carried);
  accesses.counters.pop_back();

  std::vector<std::string> yielded;
  for (auto [value, result] : zip(carried, results))
    yielded.push_back(std::exchange(value.value, result));
  if (isWhile)
    yielded.push_back(code.op("arith.addi {0}, {1} : index", counter.name, step));
  if (!yielded.empty())
    code.line("{0}.yield {1} : {2}", dialect, join(yielded, ", "), typeList);
  code.close();
}

void Loops::repeat(int64_t trips, std::vector<Carried> &carried, Body body) {
  write(chooseHeader(trips), carried, body);
}

void Loops::cover(Variable counter, function_ref<void()> body) {
  std::vector<Carried> none;
  write({.counter = std::move(counter)}, none, [&](std::vector<Carried> &) { body(); });
}

std::string Loops::inParallel(ArrayRef<int64_t> sizes, StringRef reduction, Type type,
                              function_ref<std::string()> body) {
  std::vector<std::string> names, starts(sizes.size(), "0"), ends;
  SaveAndRestore counters(accesses.counters);
  for (int64_t size : sizes) {
    names.push_back(code.freshName("i"));
    ends.push_back(std::to_string(size));
    accesses.counters.push_back({names.back(), 0, size - 1});
  }
  std::string total = code.freshName("r");
  std::string header = text("affine.parallel ({0}) = ({1}) to ({2})", join(names, ", "),
                            join(starts, ", "), join(ends, ", "));
  if (!reduction.empty())
    header = text("{0} = {1} reduce (\"{2}\") -> {3}", total, header, reduction, type.name());
  code.open(header);
  std::string value = body();
  if (!reduction.empty())
    code.line("affine.yield {0} : {1}", value, type.name());
  code.close();
  return total;
}

bool Loops::openCondition() {
  std::vector<Variable> usable;
  copy_if(accesses.counters, std::back_inserter(usable), std::mem_fn(&Variable::isAffine));
  if (usable.empty())
    return false;
  const Variable &x = usable[usable.size() - 1 - choices.between(0, usable.size() - 1)];
  const Variable &y = usable[choices.between(0, usable.size() - 1)];
  const char *constraint =
      choices.pick({"x - {0} >= 0", "{0} - x >= 0, y - 1 >= 0", "x - y >= 0", "x + y - {0} >= 0",
                    "x - y == 0", "x mod 3 == 0", "(x + y) mod 2 == 0", "x - {0} == 0"});
  code.open(text("affine.if affine_set<(x, y) : ({0})>({1}, {2})",
                 text(constraint, choices.between(0, x.high)), x.name, y.name));
  return true;
}

} // namespace sluice::fuzz
