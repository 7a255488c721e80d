// A plan for one region, as plain data. Statements, accesses and arrays are the Model's numbers,
// and every list of statements is in rising order.
#pragma once

#include "lowering/model/Linear.h"

#include <map>

namespace sluice {

/// Where a statement lies along an axis: at a form over its loops, or before or after them all.
struct Position {
  enum class Kind { Along, First, Last };
  Kind kind = Kind::Along;
  Linear form;

  bool operator==(const Position &) const = default;
  bool isAlong() const { return kind == Kind::Along; }
  bool isLoop(Var loop) const { return form.terms.size() == 1 && form.terms[0].var == loop; }
};

/// One dimension that several statements share, by statement.
using Axis = std::map<int, Position>;

struct PointLoop {
  Axis axis;
  int64_t lanes = 0; ///< Not zero on the vector loop.
  int64_t jam = 1;   ///< Iterations that run interleaved in one register tile.
};

/// What happens to a source loop that stays inside a nest's own loops.
struct InnerLoop {
  int64_t unroll = 1;
  int64_t lanes = 0;       ///< Not zero where the loop is a vector reduction.
  bool holdsLanes = false; ///< It is around such a loop, whose lanes are combined only at its end.

  bool operator==(const InnerLoop &) const = default;
};

/// The work inside a tile: `loops`, and under them either `children` in turn or, where there are
/// none, what is left of the source loops in source order.
struct Nest {
  std::vector<int> statements;
  std::vector<PointLoop> loops;
  std::vector<Nest> children;
  std::map<Var, InnerLoop> innerLoops;
  bool isOrdered = false; ///< Its only loop, the vector loop, carries dependences.
  bool hoists = false;    ///< Keeps in registers what the jammed loop does not change.
};

struct TileLoop {
  Axis axis; ///< Each form is a single loop.
  int64_t size = 1;
};

/// Storage for some accesses to one array. It is transferred if the array has storage further
/// out. A temporary with no buffer lives in registers; any other array is accessed where it is.
struct Buffer {
  int array = 0;
  std::vector<int> accesses;
  unsigned depth = 0; ///< How many of its step's tile loops are around it.
  unsigned slots = 1;
  std::vector<int64_t> padding; ///< Elements added to each dimension's stride.
  bool isInDram = false;        ///< The home of a temporary that the scratchpad cannot keep.
  /// Each tile of the innermost loop around it hands the next one what their boxes share.
  bool slides = false;
};

/// Tile loops, and in each tile either `children` in turn or `nests` in turn.
struct Step {
  std::vector<int> statements;
  std::vector<TileLoop> tiles;
  std::vector<Buffer> buffers;
  std::vector<Step> children;
  std::vector<Nest> nests;
};

/// The axis of a source loop that is around all of `statements`.
inline Axis axisOfLoop(const std::vector<int> &statements, Var loop) {
  Axis axis;
  for (int statement : statements)
    axis[statement].form = Linear::of(loop);
  return axis;
}

} // namespace sluice
