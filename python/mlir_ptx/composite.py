"""Ops that stand for several instructions. Export and lowering expand them.

Their operands are registers or values. An array's base is a generic address of 64 bits, an index
has 64 bits, and `stored` is a narrower integer type that the elements have in memory.
"""

from collections.abc import Iterable, Sequence

from . import _native
from ._cursor import current
from ._operands import Value, handle_of, to_bits


def _handles(values: Iterable[Value]) -> list[_native.ValueHandle]:
    return [handle_of(value) for value in values]


def _values(handles: Iterable[_native.ValueHandle]) -> list[Value]:
    return [Value(handle) for handle in handles]


def add_with_carry(
    lhs: Sequence[Value], rhs: Sequence[Value], carry: Value | None = None
) -> tuple[list[Value], Value]:
    """Adds unsigned limbs, the least significant first. Gives the sum and the carry."""
    flag = None if carry is None else handle_of(carry)
    *limbs, out = _values(current().add_with_carry(_handles(lhs), _handles(rhs), flag))
    return limbs, out


def sub_with_borrow(
    lhs: Sequence[Value], rhs: Sequence[Value], borrow: Value | None = None
) -> tuple[list[Value], Value]:
    """Subtracts unsigned limbs. Gives the difference, and whether something was borrowed."""
    flag = None if borrow is None else handle_of(borrow)
    *limbs, out = _values(current().sub_with_borrow(_handles(lhs), _handles(rhs), flag))
    return limbs, out


def mul_wide(lhs: Sequence[Value], rhs: Sequence[Value]) -> list[Value]:
    """Multiplies two unsigned limbs by two, giving four."""
    return _values(current().mul_wide(_handles(lhs), _handles(rhs)))


def masked_load(modifiers: str, base: Value, mask: Sequence[bool], offset: int = 0) -> list[Value]:
    """Loads the live lanes of a 256-bit vector. The modifiers are all that follows `ld`."""
    live = [bool(lane) for lane in mask]
    return _values(current().masked_load(modifiers, handle_of(base), to_bits(offset), live))


def global_index(axis: str = "x") -> Value:
    """The index of this thread in the grid, in 64 bits."""
    return Value(*current().global_index(axis))


def load_element(type: str, base: Value, index: Value, stored: str | None = None) -> Value:
    """Loads `base[index]`."""
    return Value(*current().load_element(type, handle_of(base), handle_of(index), stored))


def store_element(value: Value, base: Value, index: Value, stored: str | None = None) -> None:
    """Stores `base[index]`."""
    current().store_element(handle_of(value), handle_of(base), handle_of(index), stored)


def store_at_global_index(
    value: Value, base: Value, axis: str = "x", stored: str | None = None
) -> None:
    """Stores this thread's element of an array."""
    current().store_at_global_index(handle_of(value), handle_of(base), axis, stored)


def pred_to_int(predicate: Value, type: str = "b32") -> Value:
    """Gives 1 if the predicate holds, and 0 if not."""
    return Value(*current().pred_to_int(handle_of(predicate), type))


def wgmma_descriptor(
    start: Value,
    *,
    stride_offset: int,
    leading_offset: int | None = None,
    swizzle: int = 0,
    base_offset: int = 0,
) -> Value:
    """Describes the matrix at a shared variable or address to `wgmma`. Sizes are in bytes."""
    layout = (leading_offset, stride_offset, swizzle, 16, base_offset)
    return Value(*current().matrix_descriptor(False, handle_of(start), None, *layout))


def tcgen05_descriptor(
    start: Value,
    *,
    stride_offset: int,
    leading_offset: int | None = None,
    leading_address: Value | None = None,
    swizzle: int = 0,
    atomicity: int = 16,
    base_offset: int = 0,
) -> Value:
    """Describes the matrix at a shared variable or address to `tcgen05`. Sizes are in bytes."""
    leading = None if leading_address is None else handle_of(leading_address)
    layout = (leading_offset, stride_offset, swizzle, atomicity, base_offset)
    return Value(*current().matrix_descriptor(True, handle_of(start), leading, *layout))


def tcgen05_instruction_descriptor(
    kind: str,
    *,
    m: int,
    n: int,
    d_type: str,
    a_type: str,
    b_type: str,
    k: int | None = None,
    scale_type: str | None = None,
    scale_id_a: int = 0,
    scale_id_b: int = 0,
    transpose_a: bool = False,
    transpose_b: bool = False,
    negate_a: bool = False,
    negate_b: bool = False,
    saturate: bool = False,
    sparse: bool = False,
    sparsity_selector: int = 0,
    max_shift: int = 0,
    cta_group: int = 1,
    ws: bool = False,
) -> Value:
    """The shape, types and options of a `tcgen05.mma` of a kind such as "f16"."""
    types = (d_type, a_type, b_type, scale_type, scale_id_a, scale_id_b)
    flags = (transpose_a, transpose_b, negate_a, negate_b, saturate, sparse)
    options = (sparsity_selector, max_shift, cta_group, ws)
    return Value(*current().instruction_descriptor(kind, m, n, k, *types, *flags, *options))
