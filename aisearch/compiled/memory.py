"""Two machine instructions that numba does not offer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


@intrinsic
def byte_at(context: Any, address: Any) -> Any:
    """Read memory directly, so that one compiled loop serves any number of tables."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = context.get_value_type(types.uint8).as_pointer()
        return builder.load(builder.inttoptr(arguments[0], pointer))

    return types.uint8(types.int64), generate


@intrinsic
def prefetch(context: Any, address: Any) -> Any:
    """Ask for a byte without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        reading, keep_close, data = word(0), word(3), word(1)
        builder.call(fetch, [builder.inttoptr(arguments[0], pointer), reading, keep_close, data])

    return types.void(types.int64), generate
