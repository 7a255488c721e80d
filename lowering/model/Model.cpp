#include "lowering/model/Model.h"

#include "dialects/ModelOps.h"
#include "lowering/Marks.h"
#include "lowering/model/Delinearize.h"
#include "lowering/model/LocalReader.h"
#include "lowering/model/Polyhedra.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <map>

using namespace mlir;

namespace sluice {
namespace {

std::string labelOf(Value memref) {
  if (auto argument = dyn_cast<BlockArgument>(memref))
    return "arg" + std::to_string(argument.getArgNumber());
  if (auto global = memref.getDefiningOp<memref::GetGlobalOp>())
    return global.getName().str();
  return "temporary";
}

class ModelBuilder {
public:
  explicit ModelBuilder(Model &model) : model(model) {}

  void addBlock(Block &block, const Statement &around) {
    for (Operation &op : block) {
      Statement inner = around;
      if (auto loop = dyn_cast<affine::AffineForOp>(op)) {
        append(inner.domain, model.indices.enterLoop(loop).value());
        Var var = model.indices.variableOf({Variable::Kind::Loop, loop.getInductionVar()});
        inner.loops.push_back(var);
        inner.counters.emplace_back(loop.getInductionVar(),
                                    model.indices.read(loop.getInductionVar())->numerator);
        addBlock(*loop.getBody(), inner);
      } else if (auto branch = dyn_cast<affine::AffineIfOp>(op)) {
        append(inner.domain, model.indices.readCondition(branch).value());
        addBlock(*branch.getThenBlock(), inner);
      } else if (isa<StatementOp>(op) && !isEmpty(around.domain)) {
        inner.op = &op;
        addStatement(std::move(inner));
      }
    }
  }

private:
  void addStatement(Statement statement) {
    std::vector<Access> accesses;
    statement.op->walk([&](Operation *op) {
      Value memref = accessedMemref(op);
      // A fetch needs no buffer for its source, and no order: nothing writes that array.
      if (!memref || op->hasAttr(mark::fetch) ||
          statement.op->isAncestor(memref.getParentBlock()->getParentOp()))
        return;
      Access access{.op = op,

                    .array = arrayOf(memref),
                    .isWrite = isa<memref::StoreOp>(op),
                    .isCertain = op->getParentOp() == statement.op};
      for (OpOperand &index : accessIndices(op))
        access.subscripts.push_back(model.indices.read(index.get()));
      accesses.push_back(std::move(access));
    });
    blurCrowds(accesses);
    model.addStatement(std::move(statement), std::move(accesses));
  }

  /// Dependences are found pair by pair, so a crowd of accesses to one written array forgets the
  /// subscripts in which its members differ.
  static void blurCrowds(MutableArrayRef<Access> accesses) {
    constexpr size_t mostPairs = 2048;
    std::map<int, std::vector<Access *>> byArray;
    for (Access &access : accesses)
      byArray[access.array].push_back(&access);
    for (auto &[array, crowd] : byArray) {
      if (crowd.size() * llvm::count_if(crowd, [](Access *each) { return each->isWrite; }) <=
          mostPairs)
        continue;
      for (Access *each : crowd)
        each->isBlurred = true;
      for (auto [dimension, first] : llvm::enumerate(crowd.front()->subscripts))
        if (llvm::any_of(crowd, [&, own = first, at = dimension](Access *each) {
              return each->subscripts[at] != own;
            }))
          for (Access *each : crowd)
            each->subscripts[dimension].reset();
    }
  }

  int arrayOf(Value memref) {
    auto [entry, isNew] = numbers.try_emplace(memref, model.arrays.size());
    if (!isNew)
      return entry->second;
    auto type = cast<MemRefType>(memref.getType());
    Array array{.memref = memref,
                .label = labelOf(memref),
                .elementBytes = storageBytes(type.getElementType())};
    if (auto temporary = memref.getDefiningOp<TemporaryOp>()) {
      array.home = Array::Home::Temporary;
      array.privateDepth = temporary.getPrivateRank();
      array.isScalar = array.privateDepth == type.getRank();
    } else if (memorySpaceOf(type) != MemorySpace::Dram ||
               memref.getDefiningOp<memref::AllocaOp>()) {
      array.home = Array::Home::InPlace;
    }
    array.sizes.resize(array.privateDepth);
    for (unsigned dimension = array.privateDepth; dimension < type.getRank(); ++dimension)
      array.sizes.emplace_back(model.indices.sizeOf(memref, dimension));
    for (unsigned dimension = 0; dimension < type.getRank(); ++dimension)
      array.sources.push_back({dimension, 1});
    model.arrays.push_back(std::move(array));
    return entry->second;
  }

  Model &model;
  DenseMap<Value, int> numbers;
};

} // namespace

Model::Model(Operation *region) : region(region), indices(region) {
  ModelBuilder(*this).addBlock(region->getRegion(0).front(), {});
  delinearize(*this);
  for (int statement : allStatements())
    settleSubscripts(*this, statement);
}

int Model::addStatement(Statement statement, std::vector<Access> own) {
  int number = statements.size();
  statement.domain = project(statement.domain, [](Var) { return true; });
  statement.ranges.clear();
  statement.density = 0;
  for (Var loop : statement.loops)
    statement.ranges.push_back(rangeOf(statement.domain, Linear::of(loop)));
  unboundedDepth = std::max<int64_t>(
      unboundedDepth,
      llvm::count_if(statement.ranges, [](Range range) { return !range.isBounded(); }));
  statement.accesses.clear();
  for (Access &access : own) {
    access.statement = number;
    statement.accesses.push_back(accesses.size());
    arrays[access.array].accesses.push_back(accesses.size());
    accesses.push_back(std::move(access));
  }
  statements.push_back(std::move(statement));
  return number;
}

void Model::clearStatements() {
  statements.clear();
  accesses.clear();
  for (Array &array : arrays)
    array.accesses.clear();
}

unsigned Model::commonDepth(ArrayRef<int> among) const {
  const std::vector<Var> &first = statements[among.front()].loops;
  auto shared = first.end();
  for (int statement : among) {
    const std::vector<Var> &loops = statements[statement].loops;
    shared = std::mismatch(first.begin(), shared, loops.begin(), loops.end()).first;
  }
  return shared - first.begin();
}

std::vector<int> Model::allStatements() const {
  auto numbers = llvm::seq<int>(statements.size());
  return {numbers.begin(), numbers.end()};
}

std::vector<Var> Model::parameters() const {
  std::vector<Var> found;
  for (Var var : llvm::seq<Var>(indices.variables.size()))
    if (!isLoop(var))
      found.push_back(var);
  return found;
}

std::vector<int> Model::accessesTo(int array, ArrayRef<int> among) const {
  std::vector<int> found;
  for (int access : arrays[array].accesses)
    if (llvm::binary_search(among, accesses[access].statement))
      found.push_back(access);
  return found;
}

std::vector<int> Model::arraysOf(ArrayRef<int> among) const {
  std::vector<int> found;
  for (int statement : among)
    for (int access : statements[statement].accesses)
      found.push_back(accesses[access].array);
  llvm::sort(found);
  found.erase(llvm::unique(found), found.end());
  return found;
}

std::vector<int> Model::writesAmong(ArrayRef<int> some) const {
  std::vector<int> writes;
  llvm::copy_if(some, std::back_inserter(writes),
                [&](int access) { return accesses[access].isWrite; });
  return writes;
}

Value accessedMemref(Operation *op) {
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return load.getMemref();
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return store.getMemref();
  return nullptr;
}

MutableOperandRange accessIndices(Operation *op) {
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return load.getIndicesMutable();
  return cast<memref::StoreOp>(op).getIndicesMutable();
}

} // namespace sluice
