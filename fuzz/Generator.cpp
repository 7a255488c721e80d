#include "fuzz/Generator.h"

#include "fuzz/Arithmetic.h"
#include "fuzz/Loops.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

using namespace llvm;

namespace sluice::fuzz {
namespace {

using Extents = ArrayRef<int64_t>;

class Generator {
public:
  explicit Generator(Choices &choices) : choices(choices) {}

  void writeInto(TestCase &test) {
    mainType = arithmetic.chooseType();
    storage.hasDynamicShapes = choices.percent(25);
    loops.prefersScf = choices.percent(10);
    extents = chooseExtents();
    std::string body = writeNests();
    body.insert(0, writeProducers());

    Choices::Scope scope(choices);
    Storage::Declarations declarations = storage.declare();
    std::vector<std::string> values, types;
    for (const Carried &result : results) {
      values.push_back(result.value);
      types.push_back(result.type.name());
    }
    std::string typeList = join(types, ", ");
    test.source = storage.resolvePlaceholders(
        declarations.globals + arithmetic.helpers + outlined +
        text("func.func @kernel({0}){1} {{\n", declarations.parameters,
             results.empty() ? "" : " -> (" + typeList + ")") +
        declarations.prologue + body + declarations.epilogue + "  return" +
        (results.empty() ? "" : " " + join(values, ", ") + " : " + typeList) + "\n}\n");
    test.arguments = declarations.arguments;
  }

private:
  /// Splits a few thousand points among some loops, of which a few may be as short as a window.
  std::vector<int64_t> chooseExtents() {
    Choices::Scope scope(choices);
    int64_t depth = 1 + choices.weighted({20, 40, 28, 9, 3});
    double points = 1500.0 * (depth + 1);
    points *= choices.percent(depth > 2 ? 20 : 5) ? 6 : 1;
    std::vector<int64_t> chosen(depth);
    for (; depth > 0; --depth) {
      Choices::Scope loop(choices);
      auto even = static_cast<int64_t>(std::pow(points, 1.0 / depth));
      int64_t extent = choices.between(2, choices.percent(25) && depth > 1 ? 6 : 2 * even);
      if (choices.percent(20))
        extent = bit_floor(uint64_t(extent));
      points = std::max(points / extent, 2.0);
      chosen[depth - 1] = extent;
    }
    if (choices.percent(50))
      std::swap(chosen.front(), chosen[choices.between(0, chosen.size() - 1)]);
    return chosen;
  }

  Type chooseType() { return choices.percent(15) ? arithmetic.chooseType() : mainType; }

  std::string leaf(Type type) {
    Choices::Scope scope(choices);
    switch (choices.weighted({80, 2, 3, 4, 11})) {
    case 1:
      return storage.addScalar(type);
    case 2:
      if (accesses.counters.empty())
        break;
      return counterAs(type);
    case 3:
      return accesses.load(dataDependent(type));
    case 4:
      for (const Carried &value : reverse(visible))
        if (value.type == type)
          return value.value;
      break;
    default:
      break;
    }
    return accesses.load(accesses.chooseRead(type));
  }

  std::string counterAs(Type type) {
    const Variable &counter = accesses.counters[choices.between(0, accesses.counters.size() - 1)];
    return arithmetic.convert(code.op("arith.index_cast {0} : index to i32", counter.name), {},
                              type);
  }

  Access dataDependent(Type type) {
    int64_t size = choices.pick({16, 37, 256, 5000});
    bool hasRows = choices.percent(50);
    std::optional<Access> access = accesses.chooseTable(type, size, hasRows);
    if (!access)
      return accesses.chooseWrite(type, false);
    // The inner loops move along a row, and do not choose it.
    std::vector<Variable> outer = accesses.counters;
    outer.resize(outer.size() - (hasRows ? choices.between(0, outer.size()) : 0));
    SaveAndRestore choosing(accesses.counters, outer);
    access->position = arithmetic.position(size);
    return *access;
  }

  std::string value(Type type) {
    return arithmetic.expression(type, 1 + choices.weighted({4, 5, 2}));
  }

  /// What a reduction adds: most often a product, of narrower numbers for integers.
  std::string term(Type type) {
    Choices::Scope scope(choices);
    bool isWide = type == Type{false, 64};
    if (!choices.percent(isWide ? 90 : 55))
      return arithmetic.expression(type, 1);
    Type narrow = choices.percent(isWide ? 95 : 50) && !type.isFloat
                      ? Type{false, choices.pick({isWide ? 32U : 8U, 16U})}
                      : type;
    std::string left = arithmetic.convert(leaf(narrow), narrow, type);
    return arithmetic.binary("mul", type, left, arithmetic.convert(leaf(narrow), narrow, type));
  }

  void update(Type type, const Access &cell) {
    std::string old = accesses.load(cell);
    accesses.store(arithmetic.accumulate(type, old, term(type)), cell);
  }

  void moveVector(Type type) {
    int64_t lanes = choices.pick({4, 2, 3, 8});
    std::vector<Subscript> subscripts(std::max<size_t>(accesses.counters.size(), 1));
    for (auto [subscript, counter] : zip(subscripts, accesses.counters))
      subscript = Subscript::of(counter);
    for (Subscript::Term &last : subscripts.back().terms)
      last.factor = choices.percent(30) ? 1 : lanes;
    for (Subscript &subscript : subscripts)
      subscript.lift();
    std::string vector = text("vector<{0}x{1}>", lanes, type.name());
    auto [from, isAffineLoad] = accesses.spell(accesses.inFreshArray(type, subscripts, lanes));
    std::string loaded =
        code.op("{0}load {1}, {2}", isAffineLoad ? "affine.vector_" : "vector.", from, vector);
    std::string square =
        code.op("arith.mul{0} {1}, {1} : {2}", type.isFloat ? "f" : "i", loaded, vector);
    auto [to, isAffineStore] = accesses.spell(accesses.inFreshArray(type, subscripts, lanes));
    code.line("{0}store {1}, {2}, {3}", isAffineStore ? "affine.vector_" : "vector.", square, to,
              vector);
  }

  void plainStatement(Type type) {
    Choices::Scope scope(choices);
    accesses.startStatement();
    unsigned depth = accesses.counters.size();
    switch (choices.weighted({55, depth > 2 ? 90U : 12U * depth, 8, 2, 2})) {
    case 0: {
      Access cell = accesses.chooseWrite(type, choices.percent(3));
      return accesses.store(value(type), cell);
    }
    case 1:
      return update(type, accesses.chooseWrite(type, true));
    case 2:
      return update(type, accesses.chooseWrite(type, false));
    case 3:
      return update(type, dataDependent(type));
    default:
      return moveVector(type);
    }
  }

  void statement() {
    Choices::Scope scope(choices);
    if (!choices.keeps())
      return;
    Type type = chooseType();
    size_t guard = choices.weighted({88, 7, 5});
    if (guard == 2)
      code.open("scf.if " + arithmetic.condition(type));
    bool isGuarded = guard == 2 || (guard == 1 && loops.openCondition());
    plainStatement(type);
    if (!isGuarded)
      return;
    if (choices.percent(35)) {
      code.reopen("} else {");
      plainStatement(type);
    }
    code.close();
  }

  void perhaps(int64_t chance, function_ref<void()> write) {
    Choices::Scope scope(choices);
    if (choices.percent(chance))
      write();
  }

  /// Keeps the best key so far, or the last that passes a test, and what goes with it.
  void search(MutableArrayRef<Carried> carried) {
    auto [key, wins] = arithmetic.contest(carried.front().type, carried.front().value);
    if (choices.percent(20))
      wins = arithmetic.condition(chooseType());
    for (Carried &state : carried) {
      Choices::Scope step(choices);
      auto taken = [&] {
        return &state == &carried.front() ? key
               : choices.percent(70)      ? counterAs(state.type)
                                          : leaf(state.type);
      };
      state.value = arithmetic.choose(wins, state.type, taken, state.value);
    }
  }

  /// Loops that carry values: a reduction, a scan or a filter's state.
  void carryThrough(Extents rest, std::vector<Carried> &carried) {
    Choices::Scope scope(choices);
    if (!rest.empty())
      return loops.repeat(rest.front(), carried, [&](std::vector<Carried> &inner) {
        carryThrough(rest.drop_front(), inner);
      });
    accesses.startStatement();
    if (choices.percent(accesses.counters.size() == 1 ? 40 : 10))
      return search(MutableArrayRef(carried).take_front(choices.between(1, carried.size())));
    std::vector<Carried> before = carried;
    for (auto [number, state] : enumerate(carried)) {
      Choices::Scope step(choices);
      const Carried &other = before[(number + 1) % before.size()];
      const std::string &total =
          choices.percent(20) && other.type == state.type ? other.value : state.value;
      // A sum, a value that is handed on, a new sample for a delay line, or a counter.
      size_t kind = choices.weighted({70, 10, 12, state.type.isFloat ? 0U : 8U});
      state.value = kind == 0   ? arithmetic.accumulate(state.type, total, term(state.type))
                    : kind == 1 ? (other.type == state.type ? other.value : total)
                    : kind == 2 ? arithmetic.expression(state.type, 1)
                                : arithmetic.binary("add", state.type, total,
                                                    arithmetic.constant(state.type));
    }
    perhaps(30, [&] {
      const Carried &shown = choices.percent(50) ? before.front() : carried.front();
      accesses.store(shown.value, accesses.chooseWrite(shown.type, false));
    });
  }

  void reduce(Extents rest) {
    Choices::Scope scope(choices);
    accesses.startStatement();
    std::vector<Carried> carried;
    for (size_t count = 1 + choices.weighted({75, 20, 5}); carried.size() < count;) {
      Choices::Scope start(choices);
      Type type = choices.percent(18) ? Type{false, 64} : chooseType();
      carried.push_back({type, choices.percent(30) ? leaf(type) : arithmetic.constant(type)});
    }
    carryThrough(rest, carried);

    for (const Carried &total : carried) {
      Choices::Scope use(choices);
      if (!choices.keeps())
        continue;
      if (accesses.counters.empty() && mayReturn) {
        results.push_back(total);
        continue;
      }
      Type stored = choices.percent(25) ? arithmetic.chooseType() : total.type;
      std::string converted = arithmetic.convert(total.value, total.type, stored);
      accesses.store(converted, accesses.chooseWrite(stored, false));
    }
    // A second pass that uses the total, as a normalisation does.
    perhaps(25, [&] {
      SaveAndRestore values(visible, carried);
      nest(rest);
    });
  }

  void nest(Extents rest) {
    Choices::Scope scope(choices);
    if (!choices.keeps())
      return;
    if (rest.empty()) {
      statement();
      return perhaps(15, [&] { statement(); });
    }
    bool isOutermost = accesses.counters.empty();
    if (choices.percent(rest.size() == 1 ? 33 : isOutermost ? 12 : 18))
      return reduce(rest);
    std::vector<Carried> none;
    loops.repeat(rest.front(), none, [&](std::vector<Carried> &) {
      int64_t imperfection = rest.size() > 1 ? 8 : 0;
      perhaps(imperfection, [&] { statement(); });
      nest(rest.drop_front());
      perhaps(imperfection, [&] { nest(rest.drop_front()); });
      perhaps(imperfection, [&] { statement(); });
    });
  }

  /// Each point stores to its own element of an array that nothing else in the loop touches.
  void parallelNest(Extents sizes) {
    Type type = chooseType();
    const char *reduction = choices.pick({"", "", "addi", "muli", "andi", "ori"});
    bool reduces = *reduction && !type.isFloat && mayReturn;
    std::string total = loops.inParallel(sizes, reduces ? reduction : "", type, [&] {
      accesses.startStatement();
      std::string computed = value(type);
      accesses.store(computed, accesses.inFreshArray(type, atCounters()));
      return computed;
    });
    if (reduces)
      results.push_back({type, total});
  }

  std::vector<Subscript> atCounters() const {
    std::vector<Subscript> subscripts;
    transform(accesses.counters, std::back_inserter(subscripts), Subscript::of);
    return subscripts;
  }

  /// Blocks of rows that the program itself moves into the scratchpad and out again.
  void handScheduledNest() {
    int64_t rows = choices.between(1, 4), row = choices.between(1, 40), block = rows * row;
    int64_t pitch = row + choices.between(0, 5), blocks = choices.between(1, 40);
    const char *dialect = choices.pick({"affine", "memref"});
    std::string type = text("memref<{0}x{1}, 1>", block, mainType.name());
    std::string buffer = code.op("memref.alloc() : {0}", type), zero = code.index(0);
    std::string tag = text("{0}[{1}], {2}", code.op("memref.alloc() : memref<1xi32, 2>"), zero,
                           code.index(block));
    std::string stride = pitch > row ? text(", {0}, {1}", code.index(pitch), code.index(row)) : "";
    loops.cover({"", 0, blocks - 1}, [&] {
      Subscript start{{{accesses.counters.back(), rows * pitch}}, choices.between(0, 3)};
      auto transfer = [&](bool isInbound) {
        Buffer &array = *accesses.inFreshArray(mainType, {start}, rows * pitch + 1).buffer;
        std::string at = StringRef(dialect) == "affine" ? start.spell() : start.compute(code);
        std::string places[] = {text("{0}[{1}]", array.name, at), text("{0}[{1}]", buffer, zero)};
        std::string types[] = {array.placeholder(), type};
        auto [flag, count] = StringRef(tag).split(", ");
        std::string middle = StringRef(dialect) == "affine" ? tag : text("{0}, {1}", count, flag);
        code.line("{0}.dma_start {1}, {2}, {3}{4} : {5}, {6}, memref<1xi32, 2>", dialect,
                  places[!isInbound], places[isInbound], middle, stride, types[!isInbound],
                  types[isInbound]);
        code.line("{0}.dma_wait {1} : memref<1xi32, 2>", dialect, tag);
      };
      transfer(true);
      loops.cover({"", 0, block - 1}, [&] {
        std::string place = text("{0}[{1}] : {2}", buffer, accesses.counters.back().name, type);
        std::string element = code.op("affine.load {0}", place);
        code.line("affine.store {0}, {1}",
                  arithmetic.accumulate(mainType, element, arithmetic.constant(mainType)), place);
      });
      transfer(false);
    });
  }

  /// Moves what has just been written into a function of its own.
  void outline() {
    std::string body = code.take();
    std::vector<std::string> names, types, parameters;
    for (const auto &[name, type] : storage.valuesUsedIn(body)) {
      names.push_back(name);
      types.push_back(type);
      parameters.push_back(text("{0}: {1}", name, type));
    }
    std::string name = "@" + code.freshName("stage").substr(1);
    outlined +=
        text("func.func private {0}({1}) {{\n{2}  return\n}\n", name, join(parameters, ", "), body);
    code.line("func.call {0}({1}) : ({2}) -> ()", name, join(names, ", "), join(types, ", "));
  }

  void topNest() {
    Choices::Scope scope(choices);
    std::vector<int64_t> sizes = choices.percent(20) ? chooseExtents() : extents;
    if (choices.percent(20) && sizes.size() > 1)
      sizes.pop_back();
    if (choices.percent(15))
      std::swap(sizes.back(), sizes[choices.between(0, sizes.size() - 1)]);
    if (choices.percent(4))
      parallelNest(sizes);
    else
      nest(sizes);
  }

  std::string writeNests() {
    Choices::Scope scope(choices);
    if (choices.percent(2)) {
      handScheduledNest();
      return code.take();
    }
    // Sweeps, as of a stencil in time.
    int64_t sweeps = choices.percent(8) ? choices.between(2, 3) : 1;
    if (sweeps > 1)
      code.open(text("affine.for %sweep = 0 to {0}", sweeps));
    std::string body = code.take();
    auto add = [&] {
      Choices::Scope inner(choices);
      bool isCalled = choices.percent(5);
      mayReturn = !isCalled && sweeps == 1;
      topNest();
      if (isCalled)
        outline();
      body += code.take();
    };
    perhaps(15, add);
    perhaps(35, add);
    add();
    if (sweeps > 1)
      code.close();
    return body + code.take();
  }

  void produce(Buffer &temporary, ArrayRef<Variable> rest) {
    if (!rest.empty())
      return loops.cover(rest.front(), [&] { produce(temporary, rest.drop_front()); });
    accesses.startStatement();
    std::string first =
        choices.percent(75) ? value(temporary.type) : arithmetic.constant(temporary.type);
    accesses.store(first, {&temporary, atCounters()});
  }

  /// Each temporary is filled before its first use, now that its size is known.
  std::string writeProducers() {
    Choices::Scope scope(choices);
    std::string producers;
    for (unsigned round = 0; round < 2; ++round) {
      accesses.allowsTemporaries = round == 0;
      std::vector<std::pair<Buffer *, std::vector<Variable>>> waiting;
      for (Buffer &buffer : storage.buffers)
        if (buffer.kind == Buffer::Kind::Temporary && !buffer.isFrozen)
          waiting.emplace_back(&buffer, storage.freeze(buffer));
      for (auto &[temporary, counters] : waiting) {
        Choices::Scope producer(choices);
        produce(*temporary, counters);
      }
      producers.insert(0, code.take());
    }
    return producers;
  }

  Choices &choices;
  Code code;
  Storage storage{choices, code};
  Accesses accesses{choices, code, storage};
  Loops loops{choices, code, storage, accesses};
  Arithmetic arithmetic{choices, code, [this](Type type) { return leaf(type); }};

  Type mainType;
  std::vector<int64_t> extents; ///< Most nests share them, as the stages of a real kernel do.
  std::vector<Carried> visible, results;
  bool mayReturn = true;
  std::string outlined;
};

} // namespace

TestCase generate(Choices &choices) {
  TestCase test;
  test.target = choices.pick({"base", "base", "base", "tiny", "wide"});
  constexpr uint32_t capacities[] = {4096, 6144, 8192, 16384, 32768};
  test.scratchpad = capacities[choices.weighted({50, 20, 18, 7, 5})];
  test.scratchpad += choices.percent(20) && test.scratchpad < 32768 ? choices.between(1, 1000) : 0;
  test.seed = choices.between(1, 1000);
  test.specialize = choices.percent(8);
  test.misalign = choices.percent(50);
  Generator(choices).writeInto(test);
  return test;
}

} // namespace sluice::fuzz
