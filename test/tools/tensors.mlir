// A returned tensor of dynamic size gets its shape from the arguments; a tensor argument is no output.
// RUN: rm -rf %t
// RUN: sluice check %s 5x3 --sim iss --out %t
// RUN: sluice check %s 5x3 --sim iss --specialize
// RUN: python3 -c "import numpy, os; assert os.listdir('%t') == ['result0.npy']; \
// RUN:   assert numpy.load('%t/result0.npy').shape == (5, 3)"
func.func @square(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = arith.mulf %x, %x : tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}
