// Fourier-Motzkin elimination answers in microseconds, and is exact for the unit coefficients that
// most loops have. isl decides the rest.
#include "lowering/model/Polyhedra.h"

#include "lowering/model/ReservedVariables.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/Support/MathExtras.h"

#include <isl/aff.h>
#include <isl/ctx.h>
#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include <climits>
#include <memory>
#include <numeric>

namespace sluice {
namespace {

constexpr size_t mostConstraints = 100, mostParts = 32;
constexpr int64_t largestNumber = int64_t{1} << 50;
constexpr unsigned long islOperations = 50'000;
/// Integer programming in more variables with other coefficients than 1 can take minutes.
constexpr size_t mostScaledVariables = 6;

/// In constraints handled. A question to isl takes as long as some thousands.
thread_local uint64_t work = 0;
constexpr uint64_t islWork = 4000;

/// Tightens each constraint to its integer points and keeps the tightest of parallel ones.
void simplify(System &system) {
  work += system.size();
  for (Linear &form : system) {
    int64_t divisor = 0;
    for (const Linear::Term &term : form.terms)
      divisor = std::gcd(divisor, term.coefficient);
    if (divisor == 0 && form.constant < 0) {
      system = {Linear(-1)};
      return;
    }
    if (divisor <= 1)
      continue;
    for (Linear::Term &term : form.terms)
      term.coefficient /= divisor;
    form.constant = llvm::divideFloorSigned(form.constant, divisor);
  }
  llvm::erase_if(system, [](const Linear &form) { return form.isConstant(); });
  llvm::sort(system);
  system.erase(llvm::unique(system, [](auto &a, auto &b) { return a.terms == b.terms; }),
               system.end());
}

class Eliminator {
public:
  explicit Eliminator(System given) : system(std::move(given)) { simplify(system); }

  void keepOnly(llvm::function_ref<bool(Var)> keep) {
    while (std::optional<Var> var = cheapestVariable(keep)) {
      eliminate(*var);
      simplify(system);
    }
  }

  /// Whether an integer point has this value of the one variable that was kept. False may only mean
  /// that picking the other values greedily did not find it.
  bool findsPoint(Var kept, int64_t value) const {
    constexpr int64_t farthest = int64_t{1} << 40;
    llvm::SmallDenseMap<int64_t, int64_t, 16> values = {{kept, value}};
    for (const auto &[var, bounds] : llvm::reverse(history)) {
      Range range;
      for (const Linear &form : bounds) {
        __int128 rest = form.constant;
        for (const Linear::Term &term : form.terms)
          if (term.var != var)
            rest += static_cast<__int128>(term.coefficient) * values.lookup(term.var);
        if (rest > farthest || rest < -farthest)
          return false;
        int64_t pace = form.coefficient(var), known = static_cast<int64_t>(rest);
        range =
            range.meet(pace > 0 ? Range{llvm::divideCeilSigned(-known, pace), Range::infinity}
                                : Range{-Range::infinity, llvm::divideFloorSigned(known, -pace)});
      }
      if (range.isEmpty())
        return false;
      values[var] = std::clamp<int64_t>(0, range.low, range.high);
    }
    return true;
  }

  System system;
  bool isExact = true;

private:
  /// Each eliminated variable, with its bounds at that time.
  std::vector<std::pair<Var, System>> history;
  std::optional<Var> cheapestVariable(llvm::function_ref<bool(Var)> keep) const {
    struct Use {
      Var var;
      int count[2] = {0, 0};
      bool isScaled[2] = {false, false};
    };
    llvm::SmallVector<Use, 16> uses;
    for (const Linear &form : system)
      for (const Linear::Term &term : form.terms) {
        if (keep(term.var))
          continue;
        Use *use = llvm::find_if(uses, [&](const Use &seen) { return seen.var == term.var; });
        if (use == uses.end())
          use = &uses.emplace_back(Use{term.var});
        ++use->count[term.coefficient > 0];
        use->isScaled[term.coefficient > 0] |= std::abs(term.coefficient) > 1;
      }
    if (uses.empty())
      return std::nullopt;
    auto cost = [](const Use &use) {
      return std::pair(use.isScaled[0] && use.isScaled[1], use.count[0] * use.count[1]);
    };
    return llvm::min_element(uses, [&](auto &a, auto &b) { return cost(a) < cost(b); })->var;
  }

  void eliminate(Var var) {
    System lowers, uppers, rest;
    for (Linear &form : system) {
      int64_t coefficient = form.coefficient(var);
      (coefficient > 0 ? lowers : coefficient < 0 ? uppers : rest).push_back(std::move(form));
    }
    system = std::move(rest);
    combineAll(lowers, uppers, var);
    llvm::move(uppers, std::back_inserter(lowers));
    history.emplace_back(var, std::move(lowers));
  }

  void combineAll(const System &lowers, const System &uppers, Var var) {
    // An equality that defines the variable stands in for all the other bounds.
    for (const Linear &lower : lowers)
      if (lower.coefficient(var) == 1 && llvm::is_contained(uppers, -lower)) {
        for (const Linear &upper : uppers)
          combine(lower, upper, var);
        for (const Linear &other : lowers)
          combine(other, -lower, var);
        return;
      }
    for (const Linear &lower : lowers)
      for (const Linear &upper : uppers)
        combine(lower, upper, var);
  }

  void combine(const Linear &lower, const Linear &upper, Var var) {
    int64_t below = lower.coefficient(var), above = -upper.coefficient(var);
    if (system.size() >= mostConstraints || !canScale(lower, above) || !canScale(upper, below)) {
      isExact = false;
      return;
    }
    isExact &= below == 1 || above == 1;
    system.push_back((lower * above).add(upper, below));
  }

  static bool canScale(const Linear &form, int64_t factor) {
    auto fits = [&](int64_t number) { return std::abs(number) <= largestNumber / factor; };
    return fits(form.constant) &&
           llvm::all_of(form.terms, [&](const auto &term) { return fits(term.coefficient); });
  }
};

template <auto Free>
struct Deleter {
  void operator()(auto *object) const { Free(object); }
};
using IslSet = std::unique_ptr<isl_set, Deleter<isl_set_free>>;
using IslAff = std::unique_ptr<isl_aff, Deleter<isl_aff_free>>;
using IslVal = std::unique_ptr<isl_val, Deleter<isl_val_free>>;

/// An isl space whose dimensions are the given variables. Each one starts a new budget.
class IslSpace {
public:
  IslSpace() {
    isl_ctx_reset_operations(context());
    work += islWork;
  }

  void addVariables(const System &system, llvm::function_ref<bool(Var)> matches) {
    for (const Linear &form : system)
      for (const Linear::Term &term : form.terms)
        if (matches(term.var) && !llvm::is_contained(variables, term.var))
          variables.push_back(term.var);
  }

  IslSet set(const System &system) const {
    isl_basic_set *points = isl_basic_set_universe(space());
    for (const Linear &form : system)
      points = isl_basic_set_intersect(
          points, isl_aff_ge_basic_set(affine(form).release(), affine(0).release()));
    return IslSet(isl_set_from_basic_set(points));
  }

  IslAff affine(const Linear &form) const {
    isl_aff *result = isl_aff_zero_on_domain_space(space());
    for (const Linear::Term &term : form.terms)
      result = isl_aff_set_coefficient_val(result, isl_dim_in,
                                           llvm::find(variables, term.var) - variables.begin(),
                                           isl_val_int_from_si(context(), term.coefficient));
    return IslAff(isl_aff_set_constant_val(result, isl_val_int_from_si(context(), form.constant)));
  }

  std::vector<Var> variables;

private:
  static isl_ctx *context() {
    thread_local std::unique_ptr<isl_ctx, Deleter<isl_ctx_free>> shared = [] {
      isl_ctx *created = isl_ctx_alloc();
      isl_options_set_on_error(created, ISL_ON_ERROR_CONTINUE);
      isl_ctx_set_max_operations(created, islOperations);
      return std::unique_ptr<isl_ctx, Deleter<isl_ctx_free>>(created);
    }();
    return shared.get();
  }
  isl_space *space() const { return isl_space_set_alloc(context(), 0, variables.size()); }
};

bool isTractable(const System &system) {
  llvm::SmallSet<Var, 16> scaled;
  for (const Linear &form : system)
    for (const Linear::Term &term : form.terms)
      if (std::abs(term.coefficient) > 1)
        scaled.insert(term.var);
  return scaled.size() <= mostScaledVariables;
}

/// Narrows `range`, which holds every value of the objective, to the exact one.
Range tighten(Range range, const System &system) {
  IslSpace space;
  space.addVariables(system, [](Var) { return true; });
  IslSet points = space.set(system);
  if (isl_set_is_empty(points.get()) == isl_bool_true)
    return Range::none();
  if (range.size() == 1)
    return range;
  IslAff form = space.affine(Linear::of(objective));
  if (IslVal low(isl_set_min_val(points.get(), form.get()));
      isl_val_is_int(low.get()) == isl_bool_true)
    range.low = isl_val_get_num_si(low.get());
  if (IslVal high(isl_set_max_val(points.get(), form.get()));
      isl_val_is_int(high.get()) == isl_bool_true)
    range.high = isl_val_get_num_si(high.get());
  return range;
}

} // namespace

uint64_t polyhedralWork() { return work; }

Range rangeOf(const System &system, const Linear &form) {
  System problem = system;
  requireZero(problem, Linear::of(objective) - form);
  Eliminator eliminator(problem);
  eliminator.keepOnly([](Var var) { return var == objective; });
  Range range;
  for (const Linear &bound : eliminator.system) {
    if (bound.isConstant())
      return Range::none();
    if (bound.coefficient(objective) > 0)
      range.low = -bound.constant;
    else
      range.high = bound.constant;
  }
  if (range.isEmpty())
    return Range::none();
  if (eliminator.isExact)
    return range;
  // Ends that are reached need no tightening, and nor do open ones once there is a point.
  int64_t low = range.hasLow() ? range.low : range.hasHigh() ? range.high : 0;
  bool isReached =
      eliminator.findsPoint(objective, low) &&
      (!range.hasHigh() || range.high == low || eliminator.findsPoint(objective, range.high));
  return isReached || !isTractable(problem) ? range : tighten(range, problem);
}

bool implies(const System &system, const Linear &form) {
  auto isTighter = [&](const Linear &known) {
    return known.terms == form.terms && known.constant <= form.constant;
  };
  if (isTighter(0) || llvm::any_of(system, isTighter))
    return true;
  System violated = system;
  violated.push_back(-form - 1);
  return isEmpty(violated);
}

System project(System system, llvm::function_ref<bool(Var)> keep) {
  Eliminator eliminator(std::move(system));
  eliminator.keepOnly(keep);
  return std::move(eliminator.system);
}

System commonConstraints(llvm::ArrayRef<System> parts, const System &context,
                         llvm::function_ref<bool(Var)> keep) {
  std::vector<System> shadows;
  for (const System &part : parts)
    if (System shadow = project(part, keep); !llvm::is_contained(shadows, shadow))
      shadows.push_back(std::move(shadow));
  if (shadows.size() == 1)
    return shadows.front();

  System common, candidates;
  for (System &shadow : shadows) {
    append(candidates, shadow);
    append(shadow, context);
  }
  simplify(candidates);
  for (const Linear &candidate : candidates) {
    Range range = Range::none();
    for (const System &shadow : shadows)
      if (range.hasLow())
        range = range.hull(rangeOf(shadow, candidate));
    if (range.hasLow() && !range.isEmpty())
      common.push_back(candidate - range.low);
  }
  return common;
}

System dropImplied(System constraints, const System &context) {
  simplify(constraints);
  for (size_t index = constraints.size(); index-- > 0;) {
    Linear candidate = constraints[index];
    constraints.erase(constraints.begin() + index);
    System others = context;
    append(others, constraints);
    if (!implies(others, candidate))
      constraints.insert(constraints.begin() + index, candidate);
  }
  return constraints;
}

bool covers(const System &whole, llvm::ArrayRef<System> parts,
            llvm::function_ref<bool(Var)> hidden) {
  auto visible = [&](Var var) { return !hidden(var); };
  std::vector<System> useful;
  for (const System &part : parts) {
    Eliminator eliminator(part);
    eliminator.keepOnly(visible);
    if (eliminator.isExact &&
        llvm::all_of(eliminator.system, [&](const Linear &form) { return implies(whole, form); }))
      return true;
    System overlap = whole;
    append(overlap, eliminator.system);
    if (useful.size() < mostParts && isTractable(part) && !isEmpty(overlap))
      useful.push_back(eliminator.isExact ? eliminator.system : part);
  }
  if (useful.empty() || !isTractable(whole))
    return isEmpty(whole);

  IslSpace space;
  space.addVariables(whole, visible);
  for (const System &part : useful)
    space.addVariables(part, visible);
  size_t visibleCount = space.variables.size();
  IslSet covered = space.set({Linear(-1)}), wanted = space.set(whole);
  for (const System &part : useful) {
    space.variables.resize(visibleCount);
    space.addVariables(part, hidden);
    isl_set *shadow = isl_set_project_out(space.set(part).release(), isl_dim_set, visibleCount,
                                          space.variables.size() - visibleCount);
    covered.reset(isl_set_union(covered.release(), shadow));
  }
  return isl_set_is_subset(wanted.get(), covered.get()) == isl_bool_true;
}

} // namespace sluice
