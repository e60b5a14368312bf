"""Vectors for Numba, which LLVM keeps in the CPU's SIMD registers. Loops over arrays would go through memory."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending
from numba.core import cgutils, types
from numba.extending import models, overload, register_model

LANES = 64

# An intrinsic takes the types of its arguments, and returns its signature and the function that generates its code.
Definition = tuple[Any, Callable[..., Any]]
intrinsic: Callable[[Callable[..., Definition]], Any] = extending.intrinsic


class Vector(types.Type):
    def __init__(self, name: str, element: ir.Type) -> None:
        self.ir = ir.VectorType(element, LANES)
        super().__init__(name=name)


@register_model(Vector)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.ir)  # type: ignore[no-untyped-call]


FLOATS = Vector(f"v{LANES}f32", ir.FloatType())
SHORTS = Vector(f"v{LANES}i16", ir.IntType(16))
VECTOR_OF = {types.float32: FLOATS, types.int16: SHORTS}
INTS_IR = ir.VectorType(ir.IntType(32), LANES)


def call(builder: Any, name: str, result: ir.Type, *arguments: Any, **flags: Any) -> Any:
    function_type = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, function_type, name)  # type: ignore[no-untyped-call]
    return builder.call(function, arguments, **flags)


def row_pointer(context: Any, builder: Any, table: Any, arguments: Any) -> Any:
    data = context.make_array(table)(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, VECTOR_OF[table.dtype].ir.as_pointer()), [arguments[1]])


@intrinsic
def load(_: Any, table: Any, row: Any) -> Definition:
    """Reads a row of a contiguous array, taken as rows of LANES numbers. The row's number is not checked."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(row_pointer(context, builder, table, arguments), align=2)

    return VECTOR_OF[table.dtype](table, types.intp), generate


@intrinsic
def store(_: Any, table: Any, row: Any, vector: Any) -> Definition:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], row_pointer(context, builder, table, arguments), align=2)

    return types.void(table, types.intp, VECTOR_OF[table.dtype]), generate


@intrinsic
def splat(_: Any, value: Any) -> Definition:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        single = builder.insert_element(FLOATS.ir(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(single, single, INTS_IR(None))

    return FLOATS(types.float32), generate


@intrinsic
def to_floats(_: Any, vector: Any) -> Definition:
    return FLOATS(SHORTS), lambda context, builder, _, arguments: builder.sitofp(arguments[0], FLOATS.ir)


@intrinsic
def to_shorts(_: Any, vector: Any) -> Definition:
    """Rounds to the nearest integers, which must fit in 16 bits."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.fptosi(call(builder, f"llvm.rint.{FLOATS}", FLOATS.ir, *arguments), SHORTS.ir)

    return SHORTS(FLOATS), generate


@intrinsic
def total(_: Any, vector: Any) -> Definition:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        zero = ir.FloatType()(0)
        return call(builder, f"llvm.vector.reduce.fadd.{FLOATS}", zero.type, zero, *arguments, fastmath=["fast"])

    return types.float32(FLOATS), generate


@intrinsic
def where_less(_: Any, left: Any, right: Any, if_less: Any, otherwise: Any) -> Definition:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *arguments[:2]), *arguments[2:])

    return FLOATS(FLOATS, FLOATS, FLOATS, FLOATS), generate


def define(symbol: Callable[[Any, Any], Any], vector: Vector, generate: Callable[..., Any]) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Definition:
        return vector(vector, vector), lambda context, builder, _, arguments: generate(builder, *arguments)

    overload(symbol)(lambda left, right: (lambda left, right: apply(left, right)) if left is vector else None)


define(operator.add, FLOATS, lambda builder, *operands: builder.fadd(*operands, flags=["contract"]))
define(operator.mul, FLOATS, lambda builder, *operands: builder.fmul(*operands, flags=["contract"]))
# A sum of integers saturates, and does not wrap around.
define(operator.add, SHORTS, lambda builder, *operands: call(builder, f"llvm.sadd.sat.{SHORTS}", SHORTS.ir, *operands))
