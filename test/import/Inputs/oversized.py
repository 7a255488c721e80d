"""Prints a program of the given kind and size, for testing the limits on input."""

import sys

kind, size = sys.argv[1], int(sys.argv[2])
body = "affine.store %x, %a[0] : memref<4xi32>\n"
helpers = ""
if kind == "loops":
    body = "".join(f"affine.for %i{n} = 0 to 2 {{\n" for n in range(size)) + body + "}" * size
elif kind == "brackets":
    body = body.replace("[0]", "[" + "(" * size + "0" + ")" * size + "]")
elif kind == "operators":
    body = body.replace("[0]", "[" + "0 + " * size + "0]")
elif kind == "calls":
    signature = "(%a: memref<4xi32>, %x: i32)"
    for n in range(size):
        helpers += f"func.func private @f{n}{signature} {{\n{body}return\n}}\n"
        body = f"func.call @f{n}(%a, %x) : (memref<4xi32>, i32) -> ()\n" * 2
print(f"{helpers}func.func @kernel(%a: memref<4xi32>, %x: i32) {{\n{body}\nreturn\n}}")
