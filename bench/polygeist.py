"""Translates an algorithm of polybench/algorithms.txt into MLIR of the form that Polygeist saves.

That is: a host's data layout and triple, i32 sizes cast to index, a dynamic first dimension,
0-d allocas that start undefined for local scalars, and falling loops turned into rising ones.
"""

import ast
from dataclasses import dataclass
from typing import cast

INTEGER_KINDS = {"count": "i32", "base": "i8"}
OPERATORS = {ast.Add: ("addf", "addi"), ast.Sub: ("subf", "subi"), ast.Mult: ("mulf", "muli"),
             ast.Div: ("divf", "divsi")}
PREDICATES = {ast.LtE: ("ole", "sle"), ast.Lt: ("olt", "slt"), ast.Gt: ("ogt", "sgt"),
              ast.Eq: ("oeq", "eq")}
HOST = ('dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<f64, dense<64> : vector<2xi32>>, '
        '#dlti.dl_entry<"dlti.endianness", "little">>, llvm.data_layout = "e-m:e-i64:64-S128", '
        'llvm.target_triple = "x86_64-unknown-linux-gnu"')


@dataclass(frozen=True)
class Array:
    kind: str
    shape: tuple[int, ...]


Parameter = int | float | Array
Value = tuple[str, str]  # An SSA name and its type.


def subscripts(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def parameters(function: ast.FunctionDef) -> dict[str, Parameter]:
    found: dict[str, Parameter] = {}
    for argument, default in zip(function.args.args, function.args.defaults):
        if isinstance(default, ast.Subscript):
            shape = tuple(cast(int, found[ast.unparse(size)]) for size in subscripts(default))
            found[argument.arg] = Array(ast.unparse(default.value), shape)
        else:
            found[argument.arg] = ast.literal_eval(default)
    return found


class Translator:
    def __init__(self, function: ast.FunctionDef, real: str) -> None:
        self.function = function
        self.real = real
        self.parameters = parameters(function)
        self.sizes = [name for name, value in self.parameters.items() if isinstance(value, int)]
        self.counters: dict[str, str] = {}  # What each stands for, in the counters of rising loops.
        self.cells: list[str] = []
        self.lines: list[str] = []

    def type_of(self, name: str) -> str:
        parameter = self.parameters[name]
        if not isinstance(parameter, Array):
            return "i32" if name in self.sizes else self.real
        shape = "".join(f"{size}x" for size in parameter.shape[1:])
        return f"memref<?x{shape}{INTEGER_KINDS.get(parameter.kind, self.real)}>"

    def line(self, text: str) -> None:
        self.lines.append("  " * (2 + len(self.counters)) + text)

    def define(self, op: str, result_type: str) -> Value:
        name = f"%{len(self.lines)}"
        self.line(f"{name} = {op}")
        return name, result_type

    def affine(self, node: ast.expr) -> str:
        if isinstance(node, ast.BinOp):
            sign = "+" if isinstance(node.op, ast.Add) else "-"
            return f"({self.affine(node.left)} {sign} {self.affine(node.right)})"
        return self.counters.get(ast.unparse(node), ast.unparse(node))

    def applied(self, kind: str, body: str) -> str:
        """A map or a set over all counters and sizes, with its operands."""
        counters = ", ".join(f"%{name}" for name in self.counters)
        sizes = ", ".join(f"%{name}_index" for name in self.sizes)
        return (f"affine_{kind}<({', '.join(self.counters)})[{', '.join(self.sizes)}] {body}>"
                f"({counters})[{sizes}]")

    def place(self, node: ast.expr) -> Value:
        """An element as a load or store names it, and its type."""
        if not isinstance(node, ast.Subscript):
            if ast.unparse(node) not in self.cells:
                self.cells.append(ast.unparse(node))
            return f"%{ast.unparse(node)}[] : memref<{self.real}>", self.real
        indices = []
        for subscript in subscripts(node):
            tree = ast.parse(self.affine(subscript), mode="eval")
            for name in ast.walk(tree):
                if isinstance(name, ast.Name):
                    is_size = name.id in self.sizes
                    name.id = f"symbol(%{name.id}_index)" if is_size else f"%{name.id}"
            indices.append(ast.unparse(tree))
        memref = self.type_of(ast.unparse(node.value))
        return f"%{ast.unparse(node.value)}[{', '.join(indices)}] : {memref}", \
            memref[:-1].split("x")[-1]

    def compare(self, operator: type[ast.cmpop], left: Value, right: Value) -> str:
        on_floats, on_integers = PREDICATES[operator]
        op = f"cmpf {on_floats}" if left[1] == self.real else f"cmpi {on_integers}"
        return self.define(f"arith.{op}, {left[0]}, {right[0]} : {left[1]}", "i1")[0]

    def select(self, condition: str, then: Value, otherwise: Value) -> Value:
        return self.define(f"arith.select {condition}, {then[0]}, {otherwise[0]} : {then[1]}",
                           then[1])

    def call(self, name: str, operands: list[Value]) -> Value:
        if name == "float":
            return self.define(f"arith.sitofp {operands[0][0]} : i32 to {self.real}", self.real)
        if name in ("min", "max"):
            return self.select(self.compare(ast.Lt if name == "min" else ast.Gt, *operands),
                               *operands)
        return self.define(f"math.{name} {operands[0][0]} : {self.real}", self.real)

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(number):
                number_type = "i32" if isinstance(number, int) else self.real
                return self.define(f"arith.constant {number!r} : {number_type}", number_type)
            case ast.Name(name) if name in self.parameters:
                return f"%{name}", self.type_of(name)
            case ast.UnaryOp(ast.USub(), operand):
                return self.define(f"arith.negf {self.value(operand)[0]} : {self.real}", self.real)
            case ast.BinOp(left, operator, right):
                (a, result_type), (b, _) = self.value(left), self.value(right)
                op = OPERATORS[type(operator)][result_type != self.real]
                return self.define(f"arith.{op} {a}, {b} : {result_type}", result_type)
            case ast.IfExp(ast.Compare(left, [comparison], [right]), then, otherwise):
                condition = self.compare(type(comparison), self.value(left), self.value(right))
                return self.select(condition, self.value(then), self.value(otherwise))
            case ast.Call(ast.Name(name), operands):
                return self.call(name, [self.value(operand) for operand in operands])
        place, element = self.place(node)
        loaded = self.define(f"affine.load {place}", element)
        return self.define(f"arith.extsi {loaded[0]} : i8 to i32", "i32") if element == "i8" \
            else loaded

    def loop(self, counter: str, values: ast.Call, body: list[ast.stmt]) -> None:
        falls = ast.unparse(values.func) == "reversed"
        ends = cast(ast.Call, values.args[0]).args if falls else values.args
        first, end = ["0", *(self.affine(bound) for bound in ends)][-2:]
        self.line(f"affine.for %{counter} = {self.applied('map', f'-> ({first})')} "
                  f"to {self.applied('map', f'-> ({end})')} {{")
        self.counters[counter] = f"({first} + {end} - 1 - {counter})" if falls else counter
        self.block(body)
        del self.counters[counter]
        self.line("}")

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            match statement:
                case ast.For(ast.Name(counter), ast.Call() as values, body):
                    self.loop(counter, values, body)
                case ast.If(ast.Compare(left, [ast.GtE()], [right]), then, otherwise):
                    margin = f": ({self.affine(left)} - {self.affine(right)} >= 0)"
                    self.line(f"affine.if {self.applied('set', margin)} {{")
                    self.block(then)
                    self.line("} else {")
                    self.block(otherwise)
                    self.line("}")
                case ast.AugAssign(target, operator, operand):
                    self.block([ast.Assign([target], ast.BinOp(target, operator, operand))])
                case ast.Assign([target], operand):
                    self.line(f"affine.store {self.value(operand)[0]}, {self.place(target)[0]}")
                case _:
                    raise SyntaxError(f"line {statement.lineno}: cannot translate this statement")

    def translate(self) -> str:
        self.block(self.function.body)
        start = [f"%{name}_index = arith.index_cast %{name} : i32 to index" for name in self.sizes]
        if self.cells:
            start.append(f"%undefined = llvm.mlir.undef : {self.real}")
        for cell in self.cells:
            start += [f"%{cell} = memref.alloca() : memref<{self.real}>",
                      f"affine.store %undefined, %{cell}[] : memref<{self.real}>"]
        signature = ", ".join(f"%{name}: {self.type_of(name)}" for name in self.parameters)
        return "\n".join([f"module attributes {{{HOST}}} {{",
                          f"  func.func @{self.function.name}({signature}) "
                          "attributes {llvm.linkage = #llvm.linkage<external>} {",
                          *("    " + line for line in start), *self.lines,
                          "    return", "  }", "}", ""])
