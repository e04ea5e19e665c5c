from dataclasses import dataclass, field

import numpy as np
from operands import (
    WIDTHS,
    Shared,
    draw,
    encode,
    layout,
    make_sparse,
    random,
    registers,
    saturate,
    words,
)
from tensor_memory import VERSION, make_cells, run_on_tensor_core

CODES = {"f16": 0, "bf16": 1, "tf32": 2, "e4m3": 0, "e5m2": 1, "e2m3": 3, "e3m2": 4, "e2m1": 5}
CODES |= {"u8": 0, "s8": 1, "f32": 1, "s32": 2}
# The columns of tensor memory that the operands start at.
D, A, METADATA, A_SCALES, B_SCALES = 8, 272, 288, 296, 320


@dataclass
class Case:
    kind: str
    types: str
    m: int = 128
    n: int = 32
    blocks: int = 1
    # Options of Shared.add. Without those for A, it is in tensor memory.
    a: dict | None = field(default_factory=dict)
    b: dict = field(default_factory=dict)
    selector: int | None = None
    ws: bool = False
    modifiers: str = ""
    lane: int = 0
    adds: int = 1
    negated: int = 0
    halvings: int = 0
    saturates: bool = False
    disables: bool = False
    # The descriptor, and the bits of the mask that it stands for, lowest first.
    zero_columns: tuple[int, str] | None = None
    # The number of scales in a row, their type, and the bytes at which those of A and B start.
    scales: tuple[int, str, int, int] | None = None
    k: int = 0

    def __post_init__(self):
        self.d_type, self.a_type, self.b_type = self.types.split(".")
        self.is_sparse = self.selector is not None
        self.room = 4 if self.kind.startswith("mxf4") else max(WIDTHS[self.a_type], 8)
        self.rows = self.m // self.blocks
        # The lanes of the rows, for each piece of the columns.
        if self.rows == 64 and not self.ws and (self.blocks == 1 or self.is_sparse):
            self.lanes = layout((16, 4), (1, 32))[None] + self.lane
        else:
            self.lanes = np.arange(128).reshape(-1, self.rows)
        self.shift = self.zero_columns[0] >> 56 if self.zero_columns else 0

    def get_descriptor(self):
        a, b = (1, 1) if self.room == 4 else (CODES[self.a_type], CODES[self.b_type])
        bits = self.is_sparse << 2 | self.saturates << 3 | a << 7 | b << 10 | self.negated << 13
        bits |= (self.a or {}).get("transposed", 0) << 15 | self.b.get("transposed", 0) << 16
        bits |= self.n // 8 << 17 | self.m // 16 << 24
        if not self.scales:
            return bits | (self.selector or 0) | CODES[self.d_type] << 4 | bool(self.shift) << 30
        _, kind, first_a, first_b = self.scales
        return bits | first_b << 4 | (kind == "ue8m0") << 23 | first_a << 29 | bool(self.k) << 31

    def put_a(self, image, memory, stored):
        codes, width = encode(stored, self.a_type), WIDTHS[self.a_type]
        if self.a is not None:
            return image.add(codes, width, room=self.room, **self.a)
        row = words(codes << (2 if (width, self.room) == (4, 8) else 0), self.room)
        memory[self.lanes, A : A + row.shape[1]] = row
        return 0

    def put_metadata(self, memory, codes):
        if self.room <= 8:
            memory[self.lanes, METADATA : METADATA + 2] = words(codes, 4)
        else:
            exchanged = codes.reshape(-1, 2, 8, 2, 4).swapaxes(1, 3).reshape(-1, 8)
            memory[self.lanes, METADATA + self.selector] = words(exchanged, 4)[:, 0]

    def put_scales(self, memory, powers, column, first, quarters):
        count, kind = self.scales[:2]
        codes = powers + 127 if kind == "ue8m0" else (powers + 7) << 3
        rows, byte = np.arange(len(powers))[:, None], first + np.arange(count)
        columns = column + rows // 32 + byte // 4 * (8 if len(powers) > 128 else 4)
        for quarter in quarters:
            memory.view(np.uint8)[32 * quarter + rows % 32, 4 * columns + byte % 4] = codes

    def scale(self, cells, left, right):
        count, _, first_a, first_b = self.scales
        of_a, of_b = (random.integers(-1, 3, (len(x), count)) for x in (left, right))
        for memory, own in zip(cells, np.split(of_a, self.blocks), strict=True):
            self.put_scales(memory, own, A_SCALES, first_a, range(4))
            for lanes, piece in zip(self.lanes, np.split(of_b, len(self.lanes)), strict=True):
                self.put_scales(memory, piece, B_SCALES, first_b, set(lanes // 32))
        block = left.shape[1] // count
        return left * 2.0 ** of_a.repeat(block, 1), right * 2.0 ** of_b.repeat(block, 1)

    def put_d(self, cells, values):
        for memory, own in zip(cells, np.split(values, self.blocks), strict=True):
            pieces = np.split(encode(own, self.d_type), len(self.lanes), 1)
            memory[self.lanes, D : D + pieces[0].shape[1]] = pieces

    def get_statement(self):
        operands = [f"[at+{D}]", f"[at+{A}]" if self.a is None else "a", "b"]
        operands += [f"[at+{METADATA}]"] * self.is_sparse + [self.get_descriptor()]
        if self.scales:
            operands += [f"[base+{A_SCALES}]", f"[base+{B_SCALES}]"]
        if self.disables:
            operands += [registers(0, 4 * self.blocks)]
        operands += [self.adds] + [self.halvings] * bool(self.halvings)
        operands += self.zero_columns[:1] if self.zero_columns else ()
        name = "tcgen05.mma" + ".ws" * self.ws + ".sp" * self.is_sparse
        name += f".cta_group::{self.blocks}.kind::{self.kind}" + ".block_scale" * bool(self.scales)
        return f"{name}{self.modifiers} {', '.join(map(str, operands))};"


def check(*arguments, **options):
    print(arguments, options, flush=True)
    case = Case(*arguments, **options)
    cells, images = make_cells(case.blocks), [Shared() for _ in range(case.blocks)]
    left = stored = draw(case.a_type, case.m, case.k or 256 // case.room)
    if case.is_sparse:
        left, codes = make_sparse(stored, {32: 0.5, 4: 2}.get(case.room, 1))
        for memory, own in zip(cells, np.split(codes, case.blocks), strict=True):
            case.put_metadata(memory, own)
    right = draw(case.b_type, case.n + case.shift, left.shape[1])
    halves = np.split(stored, case.blocks), np.split(encode(right, case.b_type), case.blocks)
    for image, memory, own_a, own_b in zip(images, cells, *halves, strict=True):
        a = case.put_a(image, memory, own_a)
        b = image.add(own_b, WIDTHS[case.b_type], room=case.room, **case.b)
    if case.zero_columns:
        right = right[case.shift :] * [[bit == "0"] for bit in case.zero_columns[1]]
    if case.scales:
        left, right = case.scale(cells, left, right)
    addend = draw(case.d_type, case.m, case.n)
    case.put_d(cells, addend)

    expected = cells.copy()
    sign = -1 if case.negated in (1, 2) else 1
    sums = sign * left @ right.T + case.adds * addend / 2**case.halvings
    case.put_d(expected, saturate(sums) if case.saturates else sums)
    disabled = random.integers(0, 1 + case.disables, cells.shape[:2])
    expected[disabled == 1] = cells[disabled == 1]
    if "ashift" in case.modifiers:
        quarters = expected.reshape(-1, 32, 512)
        quarters[:, :31, A : A + 8] = quarters[:, 1:, A : A + 8].copy()
    masks = "".join(f"mov.b32 r{i}, {mask};" for i, mask in enumerate(words(disabled.ravel(), 1)))
    statements = f"""add.u64 a, origin, {a | VERSION};
        add.u64 b, origin, {b | VERSION};
        add.u32 at, base, {case.lane << 16};
        {masks} {case.get_statement()}"""
    found = run_on_tensor_core(statements, images, cells, "sm_103a" if case.k else "sm_100a")
    np.testing.assert_array_equal(found, expected)


HALF, BYTES = ("f16", "f32.f16.f16"), ("i8", "s32.s8.u8")
TF32, NARROW = ("tf32", "f32.tf32.tf32"), ("f8f6f4", "f32.e2m1.e3m2")
for product in (
    *(HALF, BYTES, TF32, NARROW, ("f16", "f16.f16.f16"), ("f16", "f32.bf16.bf16")),
    *(("f8f6f4", "f16.e4m3.e5m2"), ("f8f6f4", "f32.e2m3.e2m1")),
):
    check(*product, a={"swizzle": 32}, b={"swizzle": 128}, adds=0)
    check(*product, a=None, b={"swizzle": 64}, selector=int(product[0] in ("f16", "tf32")))

# The layouts A to G.
for shape in (
    *({"m": 256, "blocks": 2, "n": 256}, {"m": 128, "blocks": 2}, {"m": 64}),
    *({"m": 64, "lane": 16}, *({"m": m, "ws": True, "n": 64} for m in (32, 64, 128))),
):
    check(*HALF, **shape)
    check(*BYTES, **shape, a=None)
    check(*HALF, **shape, selector=0)
check(*BYTES, blocks=2, lane=16, selector=0, a=None)

for swizzle in 0, 32, 64, 128:
    turned = {"swizzle": swizzle, "transposed": True}
    check(*HALF, n=136, a=turned, b=turned)
    check(*BYTES, m=64, n=160, a=turned, b=turned)
turned = {"swizzle": 128, "transposed": True, "atom": 32}
check(*TF32, n=72, a=turned, b=turned)

for negated in 1, 2, 3:
    check(*NARROW, negated=negated)
check(*HALF, halvings=3)
check(*BYTES, saturates=True)
check(*HALF, m=64, lane=16, disables=True)
check(*TF32, m=256, blocks=2, disables=True, modifiers=".collector::a::fill")
check(*HALF, a=None, modifiers=".ashift")

# The examples 2 to 4 of the manual's section "Zero-Column Mask Descriptor".
SPANS, RUN = 1 << 39 | 2 << 40 | 3 << 48, "1110000" * 10
check(*HALF, ws=True, n=64, zero_columns=(SPANS, RUN[3:67]))
check(*HALF, ws=True, m=64, n=64, zero_columns=(SPANS | 1 << 32, RUN[:32] + RUN[3:35]))
masks = SPANS | 0x3_01020100 | 2 << 56, "".join(RUN[i : i + 16] for i in (0, 1, 5, 4))
check(*HALF, ws=True, m=32, n=64, zero_columns=masks, modifiers=".collector::b2::fill")
check(*HALF, ws=True, m=32, n=64, zero_columns=masks, b={"swizzle": 64, "transposed": True})

FOUR = "f32.e2m1.e2m1"
for shape in (
    *({"n": 256}, {"a": None}, {"selector": 0}),
    *({"blocks": 2, "n": 128}, {"blocks": 2, "m": 256, "n": 160}),
):
    check("mxf8f6f4", "f32.e4m3.e2m1", scales=(1, "ue8m0", 3, 1), **shape)
    check("mxf4", FOUR, scales=(2, "ue8m0", 0, 2), **shape)
    check("mxf4nvf4", FOUR, scales=(4, "ue4m3", 0, 0), modifiers=".scale_vec::4X", **shape)
LONG = {"k": 96, "blocks": 2, "m": 256, "a": {"swizzle": 128}, "b": {"swizzle": 128}}
check("mxf4", FOUR, scales=(3, "ue8m0", 3, 2), modifiers=".block32", **LONG)
check("mxf4nvf4", FOUR, n=256, scales=(6, "ue8m0", 2, 0), modifiers=".block16", **LONG)
