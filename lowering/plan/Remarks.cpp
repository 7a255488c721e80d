#include "lowering/plan/Remarks.h"

#include "lowering/gather/Fetch.h"
#include "lowering/lanes/LaneCost.h"
#include "lowering/plan/BufferLayout.h"
#include "lowering/plan/Workload.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace sluice {
namespace {

/// Scalar code below this many instances of a statement is not worth a remark.
constexpr double noticeableInstances = 1024;

class Explainer {
public:
  Explainer(const Model &model, const CompileOptions &options) : model(model), options(options) {}

  void explain(const Step &step, SmallVector<Level> levels, std::set<int> inScratchpad) {
    size_t outer = levels.size();
    std::vector<std::string> parts;
    for (const TileLoop &tile : step.tiles) {
      levels.push_back({&tile.axis, tile.size, Linear::of(firstGenerated + levels.size())});
      parts.push_back(llvm::formatv("tiles of {0} along {1}", tile.size, nameOf(tile.axis)));
    }
    int64_t bytes = 0;
    for (const Buffer &buffer : step.buffers) {
      Box box =
          footprint(model, buffer.accesses, ArrayRef(levels).take_front(outer + buffer.depth));
      parts.push_back(describe(buffer, box));
      if (buffer.isInDram)
        continue;
      bytes += bytesOf(model, buffer, box);
      inScratchpad.insert(buffer.array);
    }
    if (!parts.empty())
      emitRemark(locationOf(step.statements), "plan: ")
          << llvm::join(parts, "; ") << "; " << bytes << " bytes of buffers";

    for (const Step &child : step.children)
      explain(child, levels, inScratchpad);
    for (const Nest &nest : step.nests)
      explain(nest, "");
    for (const Buffer &buffer : step.buffers)
      if (buffer.isInDram)
        inDram.insert(buffer.array);
    for (int array : step.nests.empty() ? std::vector<int>() : model.arraysOf(step.statements))
      if (!inScratchpad.contains(array) &&
          (model.arrays[array].home == Array::Home::Dram || inDram.contains(array)))
        explainDirect(array, step);
  }

private:
  Location locationOf(ArrayRef<int> statements) const {
    const Statement &first = model.statements[*llvm::max_element(statements, [&](int a, int b) {
      return model.statements[a].loops.size() < model.statements[b].loops.size();
    })];
    return first.loops.empty() ? first.op->getLoc() : model.locationOf(first.loops.front());
  }

  std::string nameOf(Var loop) const {
    auto place = model.locationOf(loop)->findInstanceOf<FileLineColLoc>();
    return place ? "line " + std::to_string(place.getLine()) : "a loop";
  }

  std::string nameOf(const Axis &axis) const {
    const Linear &form =
        llvm::find_if(axis, [](auto &entry) { return entry.second.isAlong(); })->second.form;
    return (form.terms.size() > 1 ? "diagonals from " : "") + nameOf(form.terms.front().var);
  }

  std::string describe(const Buffer &buffer, const Box &box) const {
    std::vector<std::string> sizes;
    for (const Extent &extent : box)
      sizes.push_back(std::to_string(extent.size));
    return llvm::formatv("{0} [{1}]{2}{3}", model.arrays[buffer.array].label,
                         llvm::join(sizes, "x"),
                         buffer.slots > 1 ? " in " + std::to_string(buffer.slots) + " slots" : "",
                         buffer.isInDram ? " in DRAM" : "");
  }

  void explain(const Nest &nest, std::string around) {
    bool isVector = false;
    for (const PointLoop &loop : nest.loops) {
      isVector |= loop.lanes != 0;
      if (loop.lanes)
        around += llvm::formatv(", {0} lanes along {1}", loop.lanes, nameOf(loop.axis));
      else if (loop.jam > 1)
        around += llvm::formatv(", {0} jammed along {1}", loop.jam, nameOf(loop.axis));
      else
        around += ", along " + nameOf(loop.axis);
    }
    for (const auto &[loop, role] : nest.innerLoops) {
      isVector |= role.lanes != 0;
      if (role.lanes)
        around += llvm::formatv(", {0} lanes reduce {1}", role.lanes, nameOf(loop));
      else if (role.holdsLanes)
        around += ", lanes kept apart along " + nameOf(loop);
      else
        around += llvm::formatv(", {1} unrolled by {0}", role.unroll, nameOf(loop));
    }
    for (const Nest &child : nest.children)
      explain(child, around);
    if (!nest.children.empty())
      return;
    emitRemark(locationOf(nest.statements), "plan: ")
        << llvm::formatv("statements {0}", llvm::iterator_range(nest.statements)).str() << around
        << (isVector ? "" : ", scalar") << (nest.hoists ? ", hoisted" : "");
    if (!isVector && options.vectorizes)
      explainScalar(nest);
  }

  void explainScalar(const Nest &nest) {
    for (int number : nest.statements) {
      const Statement &statement = model.statements[number];
      if (instancesOf(model, number) < noticeableInstances || findFetch(statement.op))
        continue;
      Operation *obstacle = nullptr;
      statement.op->getRegion(0).walk([&](Operation *op) {
        if (!obstacle && !hasVectorForm(op))
          obstacle = op;
      });
      if (obstacle)
        emitRemark(obstacle->getLoc(), "these loops run on the scalar core: '")
            << obstacle->getName() << "' has no vector form for these types";
      else
        emitRemark(statement.op->getLoc(),
                   "these loops run on the scalar core: each is too short for vectors, or its "
                   "iterations may depend on one another");
      return;
    }
  }

  bool hasVectorForm(Operation *op) const {
    if (isa<scf::WhileOp>(op))
      return false;
    if (op->getNumRegions() || op->getNumResults() != 1 || op->getResult(0).getType().isIndex())
      return true;
    Type type = op->getResult(0).getType();
    if (accessedMemref(op))
      return isLaneType(type, options.target);
    return laneCost(op->getName().getStringRef(), op->getAttrDictionary(),
                    llvm::to_vector(op->getOperandTypes()),
                    SmallVector<bool>(op->getNumOperands(), true), type, options.target)
        .has_value();
  }

  void explainDirect(int number, const Step &step) {
    const Array &array = model.arrays[number];
    std::vector<int> accesses = model.accessesTo(number, step.statements);
    auto unknown = llvm::find_if(accesses, [&](int access) {
      return llvm::is_contained(model.accesses[access].subscripts, std::nullopt);
    });
    InFlightDiagnostic remark = emitRemark(
        model.accesses[unknown == accesses.end() ? accesses.front() : *unknown].op->getLoc());
    remark << array.label << " is accessed in DRAM directly: ";
    if (options.mayCopy && !options.mayCopy(array.memref))
      remark << "it is not to be copied";
    else if (unknown != accesses.end())
      remark << "this subscript is not affine, and the array does not fit the scratchpad";
    else
      remark << "no tile of it is both worth a transfer and small enough for the scratchpad";
  }

  const Model &model;
  const CompileOptions &options;
  std::set<int> inDram;
};

} // namespace

void explainPlan(const Model &model, const Step &plan, const CompileOptions &options) {
  for (const auto &[location, change] : model.history)
    emitRemark(location, "plan: ") << change;
  Explainer(model, options).explain(plan, {}, {});
}

} // namespace sluice
