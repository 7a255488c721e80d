#include "lowering/schedule/PlanAttribute.h"

#include "mlir/IR/Builders.h"

using namespace mlir;

namespace sluice {
namespace {

class PlanWriter {
public:
  explicit PlanWriter(Model source)
      : model(std::move(source)), builder(model.region->getContext()) {}

  NamedAttrList write(const Version &version) {
    SmallVector<Attribute> limits, rewrites;
    std::vector<Var> parameters = model.parameters();
    for (auto [parameter, most] : version.premise.limits)
      limits.push_back(
          record({{"parameter", number(llvm::find(parameters, parameter) - parameters.begin())},
                  {"most", number(most)}}));
    llvm::cantFail(applyPremise(model, version.premise));
    for (const Rewrite &rewrite : version.rewrites) {
      rewrites.push_back(write(rewrite));
      llvm::cantFail(applyRewrite(model, rewrite));
    }
    NamedAttrList fields(write(version.step));
    if (version.premise.unflattens)
      fields.set("unflatten", builder.getUnitAttr());
    for (const auto &[name, items] : {std::pair("limits", limits), std::pair("rewrites", rewrites)})
      if (!items.empty())
        fields.set(name, builder.getArrayAttr(items));
    return fields;
  }

private:
  Attribute write(const Rewrite &rewrite) {
    using Kind = Rewrite::Kind;
    Attribute kind = builder.getStringAttr(rewriteNames[llvm::to_underlying(rewrite.kind)]);
    if (rewrite.kind == Kind::Clip)
      return record({{"kind", kind}});
    if (rewrite.kind == Kind::Stage || rewrite.kind == Kind::Unfold)
      return record(
          {{"kind", kind}, {"access", number(rewrite.access)}, {"size", number(rewrite.size, 1)}});
    if (rewrite.kind == Kind::Hoist) {
      std::vector<int64_t> statements, shifts;
      for (const auto &[statement, position] : rewrite.axis) {
        statements.push_back(statement);
        shifts.push_back(position.form.constant);
      }
      return record({{"kind", kind},
                     {"statements", numbers(statements)},
                     {"loop", number(rewrite.depth)},
                     {"axis", write(rewrite.axis)},
                     {"shifts", numbersUnlessZero(shifts)}});
    }
    return record({{"kind", kind},
                   {"statement", number(rewrite.statement)},
                   {"loop", number(rewrite.depth)},
                   {"at", number(rewrite.at.constant, 0)},
                   {"counters", numbersUnlessZero(weightsOf(
                                    rewrite.at, ArrayRef(model.statements[rewrite.statement].loops)
                                                    .take_front(rewrite.depth)))},
                   {"parameters", numbersUnlessZero(weightsOf(rewrite.at, model.parameters()))},
                   {"size", number(rewrite.size, 1)}});
  }

  DictionaryAttr write(const Step &step) {
    return record({{"statements", numbers(step.statements)},
                   {"tiles", list(step.tiles)},
                   {"buffers", list(step.buffers)},
                   {"steps", list(step.children)},
                   {"nests", list(step.nests)}});
  }

  Attribute write(const TileLoop &tile) {
    return record({{"axis", write(tile.axis)}, {"size", number(tile.size)}});
  }

  Attribute write(const PointLoop &loop) {
    return record({{"axis", write(loop.axis)},
                   {"lanes", number(loop.lanes, 0)},
                   {"jam", number(loop.jam, 1)}});
  }

  Attribute write(const Buffer &buffer) {

    return record({{"array", builder.getStringAttr(model.arrays[buffer.array].label)},
                   {"accesses", numbers(buffer.accesses)},
                   {"depth", number(buffer.depth, 0)},
                   {"slots", number(buffer.slots, 1)},
                   {"padding", numbersUnlessZero(buffer.padding)},
                   {"slides", flag(buffer.slides)},
                   {"dram", flag(buffer.isInDram)}});
  }

  Attribute write(const Nest &nest) {
    SmallVector<Attribute> inner;
    for (const auto &[loop, role] : nest.innerLoops) {
      int statement = *llvm::find_if(
          nest.statements, [&](int each) { return model.statements[each].depthOf(loop) >= 0; });
      inner.push_back(record({{"statement", number(statement)},
                              {"loop", number(model.statements[statement].depthOf(loop))},
                              {"unroll", number(role.unroll, 1)},
                              {"lanes", number(role.lanes, 0)},
                              {"holds", flag(role.holdsLanes)}}));
    }
    return record({{"statements", numbers(nest.statements)},
                   {"loops", list(nest.loops)},
                   {"inner", inner.empty() ? nullptr : builder.getArrayAttr(inner)},
                   {"hoist", flag(nest.hoists)},
                   {"ordered", flag(nest.isOrdered)},
                   {"nests", list(nest.children)}});
  }

  Attribute write(const Axis &axis) {
    SmallVector<Attribute> positions;
    for (const auto &[statement, position] : axis) {
      std::vector<int64_t> weights = weightsOf(position.form, model.statements[statement].loops);
      if (!position.isAlong())
        positions.push_back(
            builder.getStringAttr(position.kind == Position::Kind::First ? "first" : "last"));
      else if (position.form.terms.size() == 1 && llvm::is_contained(weights, 1))
        positions.push_back(number(llvm::find(weights, 1) - weights.begin()));
      else
        positions.push_back(numbers(weights));
    }
    return builder.getArrayAttr(positions);
  }

  template <typename Item>
  Attribute list(const std::vector<Item> &items) {
    SmallVector<Attribute> written;
    for (const Item &item : items)
      written.push_back(write(item));
    return written.empty() ? nullptr : builder.getArrayAttr(written);
  }

  template <typename Number>
  Attribute numbers(const std::vector<Number> &values) {
    return builder.getI64ArrayAttr(SmallVector<int64_t>(values.begin(), values.end()));
  }

  Attribute numbersUnlessZero(const std::vector<int64_t> &values) {
    return llvm::count(values, 0) == std::ssize(values) ? nullptr : numbers(values);
  }

  static std::vector<int64_t> weightsOf(const Linear &form, ArrayRef<Var> variables) {
    std::vector<int64_t> weights(variables.size());
    llvm::transform(variables, weights.begin(), [&](Var var) { return form.coefficient(var); });
    return weights;
  }

  Attribute number(int64_t value, int64_t unwritten = -1) {
    return value == unwritten ? nullptr : builder.getI64IntegerAttr(value);
  }
  Attribute flag(bool isSet) { return isSet ? builder.getUnitAttr() : nullptr; }

  DictionaryAttr record(std::initializer_list<std::pair<StringRef, Attribute>> fields) {
    NamedAttrList present;
    for (auto [name, value] : fields)
      if (value)
        present.set(name, value);
    return present.getDictionary(builder.getContext());
  }

  Model model;
  Builder builder;
};

} // namespace

DictionaryAttr writePlan(const Model &source, const RegionPlan &plan) {
  MLIRContext *context = source.region->getContext();
  NamedAttrList fields = PlanWriter(source).write(plan.front());
  SmallVector<Attribute> versions;
  for (const Version &version : llvm::drop_begin(plan))
    versions.push_back(PlanWriter(source).write(version).getDictionary(context));
  if (!versions.empty())
    fields.set("versions", ArrayAttr::get(context, versions));
  return fields.getDictionary(context);
}

} // namespace sluice
