import numpy as np
from operands import (
    WIDTHS,
    Shared,
    draw,
    encode,
    layout,
    load,
    make_sparse,
    registers,
    run,
    saturate,
    store,
    words,
)


def gather(matrix, threads, values):
    """Deals out a matrix of 64 rows by the two modes of a layout over its column-major offsets."""
    return matrix.ravel("F")[layout(*threads)[:, None] + layout(*values)]


def get_sums(codes, width):
    groups = codes.shape[1] // 8
    dealt = gather(codes, ((4, 8, 4), (128, 1, 16)), ((2, 2, groups), (64, 8, 512)))
    return words(dealt, width)


def get_metadata(codes, selector):
    if codes.shape[1] == 16:
        return words(gather(codes, ((2, 2, 8, 4), (8, 512, 1, 16)), ((8,), (64,))), 4)[:, 0]
    dealt = words(gather(codes, ((2, 2, 8, 4), (256, 0, 1, 16)), ((4, 2), (64, 8))), 4)[:, 0]
    return np.where(np.arange(128) // 2 % 2 == selector, dealt, 0)


def check(types, n=24, *, a=None, b=None, selector=None, adds=1, signs=(1, 1), waits=True):
    """`a` and `b` are options of Shared.add; without the first, A is in registers."""
    print(locals(), flush=True)
    d_type, a_type, b_type = types.split(".")[:3]
    width, b = WIDTHS[a_type], b or {}
    stored = whole = draw(a_type, 64, 256 // width)
    data, shared = np.zeros((128, 512), np.uint32), Shared()
    if selector is not None:
        whole, codes = make_sparse(stored, 0.5 if width == 32 else 1)
        data[:, 204] = get_metadata(codes, selector)
    k = whole.shape[1]
    right, addend = draw(b_type, n, k), draw(d_type, 64, n)
    sums = get_sums(encode(addend, d_type), WIDTHS[d_type])
    count = sums.shape[1]
    data[:, :count] = sums

    left = encode(stored, a_type)
    data[:, 200:204] = gather(words(left, width), ((4, 8, 4), (64, 1, 16)), ((2, 2), (8, 256)))
    operands = [registers(0, count), registers(200, 4) if a is None else "a", "b"]
    operands += [] if selector is None else ["r204", selector]
    operands += [adds, *(signs if d_type != "s32" else ())]
    if width == 16:
        operands += [int(x.get("transposed", 0)) for x in (a, b) if x is not None]
    sparse = "" if selector is None else ".sp"
    wait = "wgmma.wait_group.sync.aligned"
    body = f"""{load(0, count)} {load(200, 5)}
        add.u64 a, origin, {shared.add(left, width, **(a or {}))};
        add.u64 b, origin, {shared.add(encode(right, b_type), width, **b)};
        wgmma.fence.sync.aligned;
        wgmma.mma_async{sparse}.sync.aligned.m64n{n}k{k}.{types} {", ".join(map(str, operands))};
        wgmma.commit_group.sync.aligned;
        {wait} {0 if waits else 1};
        {store(0, count)}
        {wait} 0;"""
    found = run("sm_90a", body, [shared], data)[:, :count]
    expected = signs[0] * signs[1] * whole @ right.T + adds * addend if waits else addend
    expected = saturate(expected) if "satfinite" in types else expected
    np.testing.assert_array_equal(found, get_sums(encode(expected, d_type), WIDTHS[d_type]))


for types in (
    *("f32.f16.f16", "f16.f16.f16", "f32.bf16.bf16", "f32.tf32.tf32", "f32.e4m3.e5m2"),
    *("f16.e5m2.e4m3", "s32.s8.u8", "s32.u8.s8.satfinite"),
):
    check(types)
    check(types, a={"swizzle": 32}, b={"swizzle": 128}, adds=0)
    check(types, selector=0, b={"swizzle": 64})
    check(types, a={}, selector=int(WIDTHS[types.split(".")[1]] > 8))
check("s32.b1.b1.and.popc")
check("s32.b1.b1.and.popc", a={"swizzle": 64})

for swizzle in 0, 32, 64, 128:
    for transposed in False, True:
        options = {"swizzle": swizzle, "transposed": transposed}
        check("f32.f16.f16", 256, a=options, b=options)
        if swizzle:
            check("f32.f16.f16", 136, a=options | {"base": 1}, b=options | {"base": 3})
check("f32.bf16.bf16", selector=1, b={"swizzle": 32, "transposed": True})

for signs in (-1, 1), (1, -1), (-1, -1):
    check("f32.tf32.tf32", signs=signs)
# A group that is left pending has not changed the accumulators.
check("f32.f16.f16", waits=False)
