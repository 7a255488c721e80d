#include "lowering/schedule/PlanAttribute.h"

#include "mlir/IR/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace sluice {
namespace {

/// Keeps the first mistake and reads on with harmless values.
class PlanReader {
public:
  explicit PlanReader(Model source) : model(std::move(source)) {}

  Version readVersion(DictionaryAttr fields, bool isFirst) {
    Premise premise{fields.contains("unflatten")};
    std::vector<Var> parameters = model.parameters();
    for (Attribute item : list(fields, "limits")) {
      DictionaryAttr limit = record(item, {"parameter", "most"});
      int64_t index = number(limit.get("parameter"), "parameter", 0, std::ssize(parameters) - 1);
      if (mistake.empty())
        premise.limits[parameters[index]] = number(limit.get("most"), "most", 0, largest);
    }
    if (premise.isEmpty() != isFirst)
      fail("each of 'versions', and nothing else, has 'limits' or 'unflatten'");
    if (llvm::Error error = applyPremise(model, premise))
      fail("a version: " + llvm::toString(std::move(error)));

    std::vector<Rewrite> rewrites;
    for (Attribute item : list(fields, "rewrites")) {
      if (rewrites.size() == mostRewrites)
        fail("there are more than " + Twine(mostRewrites) + " rewrites");
      rewrites.push_back(readRewrite(item));
      if (!mistake.empty())
        break;
      if (llvm::Error error = applyRewrite(model, rewrites.back()))
        fail("rewrite " + Twine(rewrites.size() - 1) + ": " + llvm::toString(std::move(error)));
    }
    NamedAttrList rest(fields);
    for (StringRef name : {"limits", "unflatten", "rewrites", isFirst ? "versions" : ""})
      rest.erase(name);
    Step step = readStep(rest.getDictionary(fields.getContext()));
    return {premise, rewrites, std::move(model), std::move(step)};
  }

  std::string mistake;

private:
  Step readStep(Attribute attribute) {
    DictionaryAttr fields = record(attribute, {"statements", "tiles", "buffers", "steps", "nests"});
    Step step{readIds(fields, "statements", model.statements.size())};
    for (Attribute item : list(fields, "tiles")) {
      DictionaryAttr tile = record(item, {"axis", "size"});
      step.tiles.push_back({readAxis(tile, step.statements), number(tile, "size", 1, largest)});
    }
    for (Attribute item : list(fields, "buffers"))
      step.buffers.push_back(readBuffer(item, step));
    for (Attribute item : list(fields, "steps"))
      step.children.push_back(readStep(item));
    for (Attribute item : list(fields, "nests"))
      step.nests.push_back(readNest(item));
    return step;
  }

  static constexpr int64_t largest = 1 << 28, mostCopies = 64, mostSlots = 3;

  Rewrite readRewrite(Attribute attribute) {
    using Kind = Rewrite::Kind;
    DictionaryAttr fields =
        record(attribute, {"kind", "access", "statement", "statements", "loop", "at", "counters",
                           "parameters", "size", "axis", "shifts"});
    auto name = fields.getAs<StringAttr>("kind");
    size_t kind = llvm::find(rewriteNames, name ? name.getValue() : "") - rewriteNames.begin();
    if (kind == rewriteNames.size()) {
      fail("'kind' must be one of " + llvm::join(rewriteNames, ", "));
      return {};
    }
    Rewrite rewrite{static_cast<Kind>(kind)};
    rewrite.size = number(fields, "size", 1, INT32_MAX);
    if (rewrite.kind == Kind::Stage || rewrite.kind == Kind::Unfold) {
      rewrite.access = number(fields.get("access"), "access", 0, std::ssize(model.accesses) - 1);
    } else if (rewrite.kind == Kind::Hoist) {
      rewrite.depth = number(fields, "loop", 0, largest);
      rewrite.axis =
          readAxis(fields, readIds(fields, "statements", model.statements.size()), -mostCopies);
      for (auto [entry, shift] : llvm::zip(rewrite.axis, list(fields, "shifts")))
        entry.second.form += number(shift, "a shift", -largest, largest);
    } else if (rewrite.kind != Kind::Clip) {
      rewrite.statement = number(fields, "statement", 0, model.statements.size() - 1);
      ArrayRef<Var> loops = model.statements[rewrite.statement].loops;
      rewrite.depth = number(fields.get("loop"), "loop", 0, std::ssize(loops) - 1);
      rewrite.at =
          readForm(list(fields, "counters"), loops.take_front(rewrite.depth), -largest, largest) +
          readForm(list(fields, "parameters"), model.parameters(), -largest, largest);
      if (fields.contains("at"))
        rewrite.at += number(fields, "at", INT32_MIN, INT32_MAX);
    }
    return rewrite;
  }

  Linear readForm(ArrayRef<Attribute> weights, ArrayRef<Var> variables, int64_t least,
                  int64_t most) {
    Linear form;
    for (auto [var, weight] : llvm::zip(variables, weights))
      form += Linear::of(var, number(weight, "a weight", least, most));
    return form;
  }

  Buffer readBuffer(Attribute attribute, const Step &step) {
    DictionaryAttr fields =
        record(attribute, {"array", "accesses", "depth", "slots", "padding", "dram", "slides"});
    Buffer buffer{.accesses = readIds(fields, "accesses", model.accesses.size()),
                  .depth = static_cast<unsigned>(number(fields, "depth", 0, step.tiles.size())),
                  .slots = static_cast<unsigned>(number(fields, "slots", 1, mostSlots)),
                  .isInDram = fields.contains("dram"),
                  .slides = fields.contains("slides")};
    if (!mistake.empty())
      return buffer;
    buffer.array = model.accesses[buffer.accesses.front()].array;
    for (Attribute item : list(fields, "padding"))
      buffer.padding.push_back(number(item, "padding", 0, largest));
    if (!buffer.padding.empty() && buffer.padding.size() != model.arrays[buffer.array].rank())
      fail("'padding' needs one number for each dimension");
    return buffer;
  }

  Nest readNest(Attribute attribute) {
    DictionaryAttr fields =
        record(attribute, {"statements", "loops", "inner", "hoist", "ordered", "nests"});
    Nest nest{.statements = readIds(fields, "statements", model.statements.size()),
              .isOrdered = fields.contains("ordered"),
              .hoists = fields.contains("hoist")};
    for (Attribute item : list(fields, "loops")) {
      DictionaryAttr loop = record(item, {"axis", "lanes", "jam"});
      nest.loops.push_back({readAxis(loop, nest.statements), number(loop, "lanes", 0, largest),
                            number(loop, "jam", 1, mostCopies)});
    }
    for (Attribute item : list(fields, "inner")) {
      DictionaryAttr loop = record(item, {"statement", "loop", "unroll", "lanes", "holds"});
      int64_t statement = number(loop, "statement", 0, model.statements.size() - 1);
      nest.innerLoops[readLoop(loop.get("loop"), statement)] = {
          number(loop, "unroll", 1, mostCopies), number(loop, "lanes", 0, largest),
          loop.contains("holds")};
    }
    for (Attribute item : list(fields, "nests"))
      nest.children.push_back(readNest(item));
    return nest;
  }

  Var readLoop(Attribute depth, int statement) {
    const std::vector<Var> &loops = model.statements[statement].loops;
    int64_t index = number(depth, "a loop's depth", 0, static_cast<int64_t>(loops.size()) - 1);
    return mistake.empty() ? loops[index] : 0;
  }

  Axis readAxis(DictionaryAttr fields, ArrayRef<int> statements, int64_t leastWeight = 0) {
    Axis axis;
    ArrayRef<Attribute> positions = list(fields, "axis");
    if (positions.size() != statements.size())
      fail("'axis' needs one entry for each statement");
    for (auto [statement, item] : llvm::zip(statements, positions)) {
      Position &position = axis[statement];
      if (auto word = dyn_cast<StringAttr>(item); word && (word == "first" || word == "last")) {
        position.kind = word == "first" ? Position::Kind::First : Position::Kind::Last;
      } else if (auto weights = dyn_cast<ArrayAttr>(item)) {
        position.form = readForm(weights.getValue(), model.statements[statement].loops, leastWeight,
                                 mostCopies);
      } else {
        position.form = Linear::of(readLoop(item, statement));
      }
    }
    return axis;
  }

  std::vector<int> readIds(DictionaryAttr fields, StringRef name, int64_t count) {
    std::vector<int> ids;
    for (Attribute item : list(fields, name))
      ids.push_back(number(item, name, 0, count - 1));
    if (ids.empty() || !llvm::is_sorted(ids, std::less_equal()))
      fail("'" + name + "' must be a rising list of numbers");
    return ids;
  }

  DictionaryAttr record(Attribute attribute, std::initializer_list<StringRef> keys) {
    auto fields = dyn_cast<DictionaryAttr>(attribute);
    if (!fields) {
      fail("expected {...} with '" + *keys.begin() + "'");
      return DictionaryAttr::get(attribute.getContext());
    }
    for (NamedAttribute field : fields)
      if (!llvm::is_contained(keys, field.getName().getValue()))
        fail("unknown key '" + field.getName().getValue() + "'");
    return fields;
  }

  ArrayRef<Attribute> list(DictionaryAttr fields, StringRef name) {
    if (auto items = fields.getAs<ArrayAttr>(name))
      return items.getValue();
    if (fields.contains(name))
      fail("'" + name + "' must be a list");
    return {};
  }

  /// A missing field has its least value.
  int64_t number(DictionaryAttr fields, StringRef name, int64_t least, int64_t most) {
    return fields.contains(name) ? number(fields.get(name), name, least, most) : least;
  }

  int64_t number(Attribute attribute, StringRef name, int64_t least, int64_t most) {
    auto integer = dyn_cast_if_present<IntegerAttr>(attribute);
    if (integer && integer.getValue().sge(least) && integer.getValue().sle(most))
      return integer.getValue().getSExtValue();
    fail(name + " must be an integer from " + Twine(least) + " to " + Twine(most));
    return least;
  }

  void fail(const Twine &cause) {
    if (mistake.empty())
      mistake = cause.str();
  }

  Model model;
};

} // namespace

FailureOr<RegionPlan> readPlan(const Model &source, DictionaryAttr attribute) {
  auto refuse = [&] { return emitError(source.region->getLoc(), "bad plan: "); };
  SmallVector<DictionaryAttr> records = {attribute};
  if (Attribute item = attribute.get("versions")) {
    constexpr size_t mostVersions = 8;
    auto versions = dyn_cast<ArrayAttr>(item);
    if (!versions || versions.size() > mostVersions ||
        !llvm::all_of(versions, llvm::IsaPred<DictionaryAttr>))
      return refuse() << "'versions' must be a list of at most " << mostVersions << " {...}";
    llvm::append_range(records, versions.getAsRange<DictionaryAttr>());
  }
  RegionPlan plan;
  for (DictionaryAttr fields : records) {
    PlanReader reader(source);
    plan.push_back(reader.readVersion(fields, /*isFirst=*/plan.empty()));
    if (!reader.mistake.empty())
      return refuse() << reader.mistake;
  }
  return plan;
}

} // namespace sluice
