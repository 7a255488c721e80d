#include "lowering/schedule/Rewrite.h"

#include "lowering/model/Delinearize.h"
#include "lowering/model/LocalReader.h"
#include "lowering/model/Polyhedra.h"
#include "lowering/model/Unflatten.h"
#include "lowering/schedule/Ordering.h"

#include <set>

using llvm::ArrayRef;
using llvm::Error;
using llvm::MutableArrayRef;

namespace sluice {
namespace {

constexpr size_t mostStatements = 1024, mostLoops = 24;
constexpr int64_t largestWeight = 1024;

Error refuse(const llvm::Twine &cause) { return llvm::createStringError(cause); }

bool hasWeightsUpTo(const Linear &form, int64_t most) {
  return std::abs(form.constant) <= INT32_MAX &&
         llvm::all_of(form.terms, [&](auto &term) { return std::abs(term.coefficient) <= most; });
}

/// A statement that owns its accesses.
struct Piece {
  Statement statement;
  std::vector<Access> accesses;

  void forEachForm(llvm::function_ref<void(Linear &)> visit) {
    llvm::for_each(statement.domain, visit);
    llvm::for_each(llvm::make_second_range(statement.counters), visit);
    for (Access &access : accesses)
      for (std::optional<Quotient> &subscript : access.subscripts)
        if (subscript)
          visit(subscript->numerator);
  }
  void substitute(Var loop, const Linear &value) {
    forEachForm([&](Linear &form) { form = form.substitute(loop, value); });
  }
};
using Pieces = std::vector<Piece>;

/// Counts `loop` from `origin` where that makes its range much shorter, so that footprints follow.
void rebase(MutableArrayRef<Piece> pieces, Var loop, const Linear &origin) {
  auto around = llvm::make_filter_range(
      pieces, [&](const Piece &piece) { return piece.statement.depthOf(loop) >= 0; });
  Range before = Range::none(), after = Range::none();
  for (const Piece &piece : around) {
    before = before.hull(rangeOf(piece.statement.domain, Linear::of(loop)));
    after = after.hull(rangeOf(piece.statement.domain, Linear::of(loop) - origin));
  }
  if (after.isBounded() && (!before.isBounded() || 3 * after.size() <= 2 * before.size()))
    for (Piece &piece : around)
      piece.substitute(loop, Linear::of(loop) + origin);
}

/// The domain with as few constraints between loops as it can have: those keep loops from
/// being unrolled, and cost masks.
System tidyDomain(const Statement &statement) {
  System box, couplings;
  for (auto [loop, range] : llvm::zip(statement.loops, statement.ranges)) {
    if (range.hasLow())
      box.push_back(Linear::of(loop) - range.low);
    if (range.hasHigh())
      box.push_back(range.high - Linear::of(loop));
  }
  for (const Linear &form : statement.domain) {
    auto isLoop = [&](const Linear::Term &term) { return statement.depthOf(term.var) >= 0; };
    (llvm::count_if(form.terms, isLoop) > 1 ? couplings : box).push_back(form);
  }
  System domain = dropImplied(couplings, box);
  append(domain, dropImplied(box, domain));
  return domain;
}

class Rewriter {
public:
  explicit Rewriter(const Model &source) : source(source), model(source) {
    for (const Statement &statement : source.statements) {
      Piece &piece = pieces.emplace_back(Piece{statement});
      for (int access : statement.accesses)
        piece.accesses.push_back(source.accesses[access]);
    }
  }

  llvm::Expected<Model> run(const Rewrite &rewrite) {
    using Kind = Rewrite::Kind;
    if (!hasWeightsUpTo(rewrite.at, largestWeight))
      return refuse("a weight is above " + llvm::Twine(largestWeight));
    if (rewrite.kind == Kind::Clip)
      clip();
    else if (rewrite.kind == Kind::Split)
      split(rewrite);
    else if (rewrite.kind == Kind::Strip)
      strip(rewrite);
    else if (Error error = rewrite.kind == Kind::Stage ? stage(rewrite) : hoist(rewrite))
      return error;
    return finish();
  }

  llvm::Expected<Model> run(const System &facts) {
    for (Piece &piece : pieces)
      append(piece.statement.domain, facts);
    model.history.emplace_back(source.region->getLoc(), "a plan for small sizes follows");
    return finish();
  }

private:
  /// The values of the parameters for which some access is sure to leave its array.
  std::set<System> findForbiddenSizes() const {
    auto isLoop = [&](Var var) { return source.isLoop(var); };
    std::set<System> forbidden;
    for (const Access &access : source.accesses)
      for (auto [subscript, size] :
           llvm::zip(access.subscripts, source.arrays[access.array].sizes)) {
        if (!access.isCertain || !subscript || subscript->divisor != 1 || !size ||
            !size->isConstant())
          continue;
        System outside = source.statements[access.statement].domain;
        outside.push_back(subscript->numerator - *size);
        System sizes = project(outside, std::not_fn(isLoop));
        if (!isEmpty(sizes) && !forbidden.contains(sizes) && covers(sizes, outside, isLoop))
          forbidden.insert(sizes);
      }
    return forbidden;
  }

  void clip() {
    model.history.emplace_back(source.region->getLoc(),
                               "loops bounded by the shapes of their arrays");
    for (const System &sizes : findForbiddenSizes())
      for (Piece &piece : pieces)
        if (System open = dropImplied(sizes, piece.statement.domain); open.size() == 1)
          piece.statement.domain.push_back(-open.front() - 1);
  }

  Error stage(const Rewrite &rewrite) {
    Array &array = model.arrays[source.accesses[rewrite.access].array];
    if (array.home != Array::Home::InPlace || !llvm::isa<mlir::BlockArgument>(array.memref))
      return refuse("only an argument in the scratchpad can be staged");
    array.home = Array::Home::Dram;
    model.history.emplace_back(array.memref.getLoc(), "loops read a copy of this argument");
    return Error::success();
  }

  MutableArrayRef<Piece> piecesUnder(Var loop) {
    auto isOutside = [&](const Piece &piece) { return piece.statement.depthOf(loop) < 0; };
    return MutableArrayRef(pieces).drop_while(isOutside).take_until(isOutside);
  }

  /// The temporaries of which each iteration of the loop at `depth` has its own copy.
  std::set<int> privateArrays(ArrayRef<Piece> some, unsigned depth) const {
    std::set<int> arrays;
    for (const Piece &piece : some)
      for (const Access &access : piece.accesses)
        if (model.arrays[access.array].privateDepth > depth)
          arrays.insert(access.array);
    return arrays;
  }

  /// Gives the pieces new loops from `depth` inwards, which rise in number from the outside in.
  void renameLoops(MutableArrayRef<Piece> some, unsigned depth) {
    std::map<Var, Var> names;
    for (Piece &piece : some)
      for (Var &loop : llvm::drop_begin(piece.statement.loops, depth)) {
        if (!names.contains(loop))
          names[loop] = model.indices.addLoopLike(loop);
        piece.substitute(loop, Linear::of(names[loop]));
        loop = names[loop];
      }
  }

  void split(const Rewrite &rewrite) {
    Var loop = source.statements[rewrite.statement].loops[rewrite.depth];
    model.history.emplace_back(source.locationOf(loop), "loops split here");
    MutableArrayRef<Piece> low = piecesUnder(loop);
    Pieces high(low.begin(), low.end());
    for (auto [below, above] : llvm::zip(low, high)) {
      below.statement.domain.push_back(rewrite.at - 1 - Linear::of(loop));
      above.statement.domain.push_back(Linear::of(loop) - rewrite.at);
    }
    rebase(low, loop, rewrite.at);
    rebase(high, loop, rewrite.at);
    renameLoops(high, rewrite.depth);
    for (int array : privateArrays(high, rewrite.depth)) {
      for (Piece &piece : high)
        for (Access &access : piece.accesses)
          if (access.array == array)
            access.array = model.arrays.size();
      model.arrays.push_back(source.arrays[array]);
    }
    pieces.insert(pieces.begin() + (low.end() - pieces.data()), high.begin(), high.end());
  }

  void strip(const Rewrite &rewrite) {
    Var loop = source.statements[rewrite.statement].loops[rewrite.depth];
    model.history.emplace_back(source.locationOf(loop), "loops cut into blocks here");
    Var block = model.indices.addLoopLike(loop);
    for (int array : privateArrays(piecesUnder(loop), rewrite.depth))
      ++model.arrays[array].privateDepth;
    for (Piece &piece : piecesUnder(loop)) {
      piece.substitute(loop, rewrite.at + Linear::of(block, rewrite.size) + Linear::of(loop));
      append(piece.statement.domain, {Linear::of(loop), rewrite.size - 1 - Linear::of(loop)});
      piece.statement.loops.insert(piece.statement.loops.begin() + rewrite.depth, block);
    }
  }

  /// The loop that the new one stands in for: the innermost of the statement's position.
  std::optional<Var> replacedLoop(int statement, const Rewrite &rewrite) const {
    for (Var loop :
         llvm::reverse(llvm::drop_begin(source.statements[statement].loops, rewrite.depth)))
      if (rewrite.axis.at(statement).form.coefficient(loop))
        return loop;
    return std::nullopt;
  }

  /// Whether the statements keep their source order once their replaced loops are gone.
  bool canShareLoops(ArrayRef<int> statements, const Rewrite &rewrite) const {
    return llvm::all_of(statements, [&](int statement) {
      std::optional<Var> loop = replacedLoop(statement, rewrite);
      return !loop || llvm::all_of(statements, [&](int other) {
        return source.statements[other].depthOf(*loop) < 0 ||
               rewrite.axis.at(other) == rewrite.axis.at(statement);
      });
    });
  }

  Error checkHoist(const std::vector<int> &statements, const Rewrite &rewrite) const {
    int first = statements.front(), last = statements.back();
    auto cutsALoop = [&](int next) {
      return next > 0 && next < std::ssize(pieces) &&
             source.commonDepth({next - 1, next}) > rewrite.depth;
    };
    if (last - first + 1 != std::ssize(statements) ||
        source.commonDepth(statements) < rewrite.depth || cutsALoop(first) || cutsALoop(last + 1))
      return refuse("its statements must be whole nests that follow one another");
    for (const auto &[statement, position] : rewrite.axis)
      if (std::optional<Var> loop = replacedLoop(statement, rewrite);
          !hasWeightsUpTo(position.form, largestWeight) ||
          (loop && position.form.coefficient(*loop) != 1))
        return refuse("the innermost weight of a position must be 1, and the others small");
    return Error::success();
  }

  Error hoist(const Rewrite &rewrite) {
    auto all = llvm::make_first_range(rewrite.axis);
    std::vector<int> statements(all.begin(), all.end());
    if (Error error = checkHoist(statements, rewrite))
      return error;
    Dependences dependences(source);
    Edges edges = edgesInside(dependences, statements, rewrite.depth);
    for (const Edge *edge : edges)
      if (orderingOf(dependences, *edge, rewrite.axis) == Ordering::Broken)
        return refuse("it breaks the dependence of statement " + llvm::Twine(edge->target) +
                      " on statement " + llvm::Twine(edge->source));

    std::map<Position::Kind, std::vector<int>> byKind;
    for (const auto &[statement, position] : rewrite.axis)
      byKind[position.kind].push_back(statement);
    const std::vector<int> &along = byKind[Position::Kind::Along];
    std::vector<std::vector<int>> groups = {byKind[Position::Kind::First], {}};
    for (const std::vector<int> &unit :
         distribute(along, atOnePosition(dependences, within(edges, along), rewrite.axis))) {
      if (!canShareLoops(unit, rewrite))
        return refuse("statements that share a loop and cannot be parted need one position");
      if (!canShareLoops(merged(groups.back(), unit), rewrite))
        groups.emplace_back();
      groups.back() = merged(groups.back(), unit);
    }
    groups.push_back(byKind[Position::Kind::Last]);

    std::optional<Var> outer;
    for (int statement : along)
      if (std::optional<Var> loop = replacedLoop(statement, rewrite); loop && !outer)
        outer = model.indices.addLoopLike(*loop);
    if (!outer)
      return refuse("some statement must run along one of its loops");
    model.history.emplace_back(model.locationOf(*outer), "loops reordered around this one");
    Pieces arranged;
    for (const std::vector<int> &group : groups)
      llvm::append_range(arranged, arrange(group, *outer, rewrite));
    llvm::move(arranged, pieces.begin() + statements.front());
    return Error::success();
  }

  /// The group in loops of its own, which lie under `outer` if it is along the axis.
  Pieces arrange(const std::vector<int> &group, Var outer, const Rewrite &rewrite) {
    Pieces own;
    for (int statement : group)
      own.push_back(pieces[statement]);
    for (int array : privateArrays(own, rewrite.depth))
      updatePrivacy(array, group, rewrite);
    bool isAlong = !group.empty() && rewrite.axis.at(group.front()).isAlong();
    std::map<Var, int64_t> skewed;
    for (auto [statement, piece] : llvm::zip(isAlong ? ArrayRef(group) : ArrayRef<int>(), own)) {
      const Linear &form = rewrite.axis.at(statement).form;
      std::vector<Var> &loops = piece.statement.loops;
      if (std::optional<Var> loop = replacedLoop(statement, rewrite)) {
        piece.substitute(*loop, Linear::of(outer) + Linear::of(*loop) - form);
        llvm::erase(loops, *loop);
      } else {
        requireZero(piece.statement.domain, Linear::of(outer) - form);
      }
      for (Var loop : llvm::drop_begin(loops, rewrite.depth))
        if (std::abs(form.coefficient(loop)) == 1)
          skewed[loop] = form.coefficient(loop);
      loops.insert(loops.begin() + rewrite.depth, outer);
    }
    for (auto [loop, sign] : skewed)
      rebase(own, loop, Linear::of(outer, sign));
    renameLoops(own, rewrite.depth + isAlong);
    return own;
  }

  /// A temporary stays private only if its copies are still used one after the other.
  void updatePrivacy(int number, ArrayRef<int> group, const Rewrite &rewrite) {
    Array &array = model.arrays[number];
    int user = source.accesses[array.accesses.front()].statement;
    const Position &position = rewrite.axis.at(user);
    std::optional<Var> loop = replacedLoop(user, rewrite);
    bool staysTogether = llvm::all_of(array.accesses, [&](int access) {
      int statement = source.accesses[access].statement;
      return llvm::is_contained(group, statement) && rewrite.axis.at(statement) == position;
    });
    if (staysTogether &&
        (!loop || source.statements[user].depthOf(*loop) < static_cast<int>(array.privateDepth))) {
      array.privateDepth += position.isAlong() && !loop;
      return;
    }
    array.privateDepth = rewrite.depth;
    array.isScalar = false;
  }

  llvm::Expected<Model> finish() {
    llvm::erase_if(pieces, [](const Piece &piece) { return isEmpty(piece.statement.domain); });
    renameLoops(pieces, 0);
    bool fits = !pieces.empty() && pieces.size() <= mostStatements;
    for (Piece &piece : pieces) {
      fits &= piece.statement.loops.size() <= mostLoops;
      piece.forEachForm([&](Linear &form) { fits &= isSmall(form); });
    }
    if (!fits)
      return refuse(
          "it leaves no statement, or too many statements or loops, or too large numbers");

    model.clearStatements();
    for (Piece &piece : pieces) {
      int number = model.addStatement(std::move(piece.statement), std::move(piece.accesses));
      model.statements[number].domain = tidyDomain(model.statements[number]);
      settleSubscripts(model, number);
    }
    return std::move(model);
  }

  const Model &source;
  Model model;
  Pieces pieces;
};

} // namespace

Error applyRewrite(Model &model, const Rewrite &rewrite) {
  if (rewrite.kind != Rewrite::Kind::Unfold)
    return Rewriter(model).run(rewrite).moveInto(model);
  const Access &access = model.accesses[rewrite.access];
  Array &array = model.arrays[access.array];
  if (array.rank() >= mostLoops || !unfold(model, array, rewrite.size))
    return refuse("only an array of static shape that is not written, and holds all its frames, "
                  "can be unfolded");
  model.history.emplace_back(access.op->getLoc(), "loops read this array frame by frame");
  for (int statement : model.allStatements())
    settleSubscripts(model, statement);
  return Error::success();
}

Error applyPremise(Model &model, const Premise &premise) {
  if (premise.unflattens && !unflatten(model))
    return refuse("no array is indexed in rows of a run-time length");
  return premise.limits.empty() ? Error::success()
                                : Rewriter(model).run(premise.facts()).moveInto(model);
}

} // namespace sluice
