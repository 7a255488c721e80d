#include "fuzz/Accesses.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace sluice::fuzz {

using Kind = Buffer::Kind;

void Accesses::twist(Subscript &subscript) {
  Choices::Scope scope(choices);
  int64_t count = subscript.range().second + 1;
  switch (choices.weighted({76, 8, 4, 3, 2, 3, 2, 2})) {
  case 1:
    subscript.constant = choices.between(1, 5);
    break;
  case 2:
    subscript.terms.front().factor *= choices.between(2, 4);
    subscript.terms.front().symbol.clear();
    subscript.constant = choices.between(0, 2);
    break;
  case 3:
    subscript.terms.back().factor *= -1;
    break;
  case 4:
    subscript.division = Subscript::Division::Mod;
    subscript.divisor = choices.percent(50) ? std::max<int64_t>(count, 2) : choices.between(2, 19);
    subscript.constant = choices.between(0, 2 * count) - count;
    break;
  case 5:
    subscript.division = choices.pick({Subscript::Division::Floor, Subscript::Division::Ceil});
    subscript.divisor = choices.between(2, 5);
    subscript.constant = -choices.between(0, 20);
    break;
  case 6:
    subscript.terms.push_back({storage.addSymbol(choices.between(0, 6))});
    break;
  case 7:
    subscript.terms.push_back({counters[choices.between(0, counters.size() - 1)]});
    break;
  default:
    break;
  }
  subscript.lift();
}

std::vector<Subscript> Accesses::chooseSubscripts(bool leaveOut, bool isRead) {
  Choices::Scope scope(choices);
  std::vector<Variable> used = counters;
  for (bool more = leaveOut; more && !used.empty(); more = choices.percent(20))
    used.erase(used.end() - 1 - choices.between(0, used.size() - 1));
  if (choices.percent(20) && used.size() > 1)
    std::swap(used.back(), used[choices.between(0, used.size() - 2)]);

  std::vector<Subscript> subscripts;
  for (const Variable &counter : used) {
    Choices::Scope dimension(choices);
    constexpr int64_t widestWindow = 9;
    unsigned windows = counter.count() <= widestWindow ? (isRead ? 50 : 6) : (isRead ? 5 : 1);
    size_t joining = choices.weighted({80, windows, 7});
    if (joining == 0 || subscripts.empty()) {
      subscripts.push_back(Subscript::of(counter));
      continue;
    }
    // A sliding window, or rows laid end to end.
    Subscript &joined =
        joining == 1 ? subscripts[choices.between(0, subscripts.size() - 1)] : subscripts.back();
    if (joining == 2 && joined.terms.size() == 1) {
      joined.terms[0].factor = counter.count();
      joined.terms[0].symbol = counter.low == 0 && !isUnreached ? counter.extent : "";
    }
    joined.terms.push_back({counter});
  }
  for (Subscript &subscript : subscripts)
    twist(subscript);
  if (choices.percent(6))
    subscripts.push_back({.constant = choices.between(0, 2)});
  return subscripts;
}

bool Accesses::fits(Buffer &buffer, ArrayRef<Subscript> subscripts, int64_t lanes) const {
  if (buffer.root().isFrozen || buffer.sizes.size() != subscripts.size())
    return false;
  std::vector<int64_t> sizes;
  for (auto [dim, subscript] : enumerate(subscripts)) {
    bool mayStayEmpty = isUnreached && buffer.kind == Kind::Argument && buffer.isDynamic[dim];
    sizes.push_back(
        mayStayEmpty ? 0 : subscript.range().second + (dim + 1 == subscripts.size() ? lanes : 1));
  }
  return Storage::grow(buffer, sizes);
}

Access Accesses::inFreshArray(Type type, std::vector<Subscript> subscripts, int64_t lanes) {
  Buffer &buffer = storage.add(Kind::Argument, type, subscripts.size());
  if (lanes > 1)
    buffer.layout = Buffer::Layout::Dense;
  // Where the array would be too large, one dimension after another stands still.
  for (size_t dim = 0; !fits(buffer, subscripts, lanes); ++dim)
    subscripts[dim] = {};
  return {&buffer, subscripts};
}

Access Accesses::findArray(Type type, std::vector<Subscript> subscripts, bool isRead) {
  Choices::Scope scope(choices);
  std::vector<Buffer *> known;
  for (bool isWritten : {true, false})
    for (Buffer &buffer : reverse(storage.buffers))
      if (buffer.root().isWritten == isWritten && buffer.type == type && !buffer.root().isFrozen &&
          buffer.sizes.size() == subscripts.size())
        known.push_back(&buffer);

  size_t way =
      choices.weighted({isRead ? 40U : 55U, isRead ? 50U : 30U, allowsTemporaries ? 10U : 0U, 3});
  Buffer *buffer = nullptr;
  if (way == 1 && !known.empty())
    buffer = choices.percent(40) ? known[choices.between(0, known.size() - 1)] : known.front();
  else if (way > 1)
    buffer = &storage.add(way == 2 ? Kind::Temporary : Kind::Global, type, subscripts.size());
  if (buffer && choices.percent(15))
    buffer = &storage.addView(*buffer);
  if (buffer && buffer->kind == Kind::Collapse)
    subscripts.erase(subscripts.begin(), subscripts.end() - 1);
  if (buffer && fits(*buffer, subscripts))
    return {buffer, subscripts};
  return inFreshArray(type, subscripts);
}

Access Accesses::chooseRead(Type type) {
  Choices::Scope scope(choices);
  // A neighbour of an earlier access makes a stencil, or a recurrence where that one is a store.
  if (choices.percent(40) && !nearby.empty()) {
    Access access = nearby[choices.between(0, nearby.size() - 1)];
    for (Subscript &subscript : access.subscripts) {
      subscript.constant += choices.pick({0, 0, 1, -1, 1, -1, 2, -3});
      subscript.lift();
    }
    auto isOpen = [&](const Subscript &subscript) {
      return all_of(subscript.terms, [&](const Subscript::Term &term) {
        return term.variable.isSymbol || any_of(counters, [&](const Variable &counter) {
                 return counter.name == term.variable.name;
               });
      });
    };
    if (access.buffer->type == type && all_of(access.subscripts, isOpen) &&
        fits(*access.buffer, access.subscripts))
      return access;
  }
  bool leaveOut = choices.percent(counters.size() > 2 ? 75 : 25);
  return nearby.emplace_back(findArray(type, chooseSubscripts(leaveOut, true), true));
}

Access Accesses::chooseWrite(Type type, bool leaveOut) {
  Choices::Scope scope(choices);
  Access access = findArray(type, chooseSubscripts(leaveOut, false), false);
  if (choices.percent(leaveOut ? 5 : 35))
    nearby.push_back(access);
  return access;
}

std::optional<Access> Accesses::chooseTable(Type type, int64_t size, bool hasRows) {
  Choices::Scope scope(choices);
  std::vector<Subscript> subscripts =
      hasRows ? chooseSubscripts(true, true) : std::vector<Subscript>();
  if (subscripts.empty() || choices.percent(60))
    subscripts.insert(subscripts.begin(), Subscript());
  subscripts.front().shift += size - 1;
  int64_t shift = subscripts.front().shift;
  Access access = findArray(type, subscripts, true);
  if (access.subscripts.size() != subscripts.size() || access.subscripts.front().shift != shift)
    return std::nullopt;
  access.subscripts.front().shift -= size - 1;
  return access;
}

std::pair<std::string, bool> Accesses::spell(const Access &access) {
  Choices::Scope scope(choices);
  bool isAffine = !choices.percent(2) && access.position.empty() &&
                  all_of(access.subscripts, std::mem_fn(&Subscript::isAffine));
  std::vector<std::string> subscripts;
  subscripts.reserve(access.subscripts.size());
  for (const Subscript &subscript : access.subscripts)
    subscripts.push_back(isAffine ? subscript.spell() : subscript.compute(code));
  if (!access.position.empty())
    subscripts.front() =
        code.op("arith.addi {0}, {1} : index", access.position, subscripts.front());
  return {text("{0}[{1}] : {2}", access.buffer->name, join(subscripts, ", "),
               access.buffer->placeholder()),
          isAffine};
}

std::string Accesses::load(const Access &access) {
  auto [place, isAffine] = spell(access);
  return code.op("{0}.load {1}", isAffine ? "affine" : "memref", place);
}

void Accesses::store(const std::string &value, const Access &access) {
  auto [place, isAffine] = spell(access);
  code.line("{0}.store {1}, {2}", isAffine ? "affine" : "memref", value, place);
  access.buffer->root().isWritten = true;
}

} // namespace sluice::fuzz
