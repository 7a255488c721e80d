// A source may use the C library's names for its own functions.
// RUN: sluice check %s --sim iss
func.func private @malloc(%x: f64) -> f64 {
  %0 = arith.addf %x, %x : f64
  return %0 : f64
}

func.func @exp(%x: f64) -> f64 {
  %0 = func.call @malloc(%x) : (f64) -> f64
  %1 = math.exp %0 : f64
  return %1 : f64
}
