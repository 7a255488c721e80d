// The rules of memory: what stays inside its array, and what is in flight.
#pragma once

#include "dialects/MemoryOps.h"
#include "lowering/verify/Evaluator.h"
#include "lowering/verify/Footprint.h"

namespace sluice::verifying {

/// Knows only of transfers that are surely in flight, so that every complaint is a proof.
class Memory {
public:
  explicit Memory(Evaluator &numbers) : numbers(numbers) {}

  /// Where a memref value starts: so many elements after the start of an array.
  struct View {
    mlir::Value root; ///< Null where that is not known.
    Number offset;
  };
  View viewOf(mlir::Value memref) const;
  void setView(mlir::Value memref, const View &view) { views[memref] = view; }
  mlir::LogicalResult takeSlot(SlotOp slot);

  /// More elements around the one that the subscripts name.
  struct Repeat {
    int64_t stride, count;
  };
  /// A load or store, made for all values of the counters in use.
  mlir::LogicalResult access(mlir::Operation *op, bool isWrite, mlir::Value memref,
                             llvm::ArrayRef<Number> indices, llvm::ArrayRef<Repeat> repeats);
  mlir::LogicalResult start(TransferOp transfer);
  mlir::LogicalResult wait(WaitOp wait);
  /// Stops tracking what a wait that may or may not run, with any tag, could finish.
  void forgetFlightsOn(mlir::Value tags);
  mlir::LogicalResult finish(mlir::Operation *exit) const;

  /// Bytes, or tag slots, of one array; or of a whole memory, where `root` is null.
  struct Region {
    mlir::Value root;
    Footprint footprint;

    bool overlaps(const Region &other) const {
      return root == other.root && footprint.provablyOverlaps(other.footprint);
    }
  };
  struct Flight {
    TransferOp op;
    unsigned number; ///< Rises with each transfer.
    Region tags;     ///< The slots, one of which it carries.
    std::optional<Region> read, written;
  };
  /// The number that the next transfer gets.
  unsigned transfersStarted() const { return started; }
  void forgetFlightsSince(unsigned number);

  /// Off in iterations that are only supposed to run: a caller may well keep sizes in bounds.
  bool checksBounds = true;

private:
  struct Layout {
    llvm::SmallVector<int64_t> strides; ///< In elements. Empty unless all are static.
    int64_t elementBytes = 0;
    std::optional<Footprint> span; ///< Of a static shape, from its first element.
    bool isKnown = false;
  };
  const Layout &layoutOf(mlir::Value memref);
  mlir::FailureOr<std::optional<Region>> locate(mlir::Operation *op, mlir::Value memref,
                                                llvm::ArrayRef<Number> indices,
                                                llvm::ArrayRef<Repeat> repeats);
  mlir::FailureOr<std::optional<Region>> locateSide(TransferOp transfer, mlir::Value memref,
                                                    mlir::ValueRange indices,
                                                    mlir::ValueRange strides,
                                                    llvm::ArrayRef<int64_t> sizes);
  mlir::LogicalResult checkSubscript(mlir::Operation *op, mlir::Value memref, unsigned dim,
                                     const Number &first, int64_t count = 1);
  mlir::LogicalResult checkFlights(mlir::Operation *op, bool isWrite, const Region &region) const;
  std::optional<Region> tagsAt(mlir::Value tags, const Number &index);

  Evaluator &numbers;
  llvm::DenseMap<mlir::Value, View> views;
  llvm::DenseMap<mlir::Type, Layout> layouts;
  std::vector<Flight> flights;
  unsigned started = 0;
};

} // namespace sluice::verifying
