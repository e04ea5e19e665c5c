"""Compares tensor copies with a model that moves one element at a time."""

import itertools
import math
import random
import struct
from dataclasses import dataclass, replace

from bulk import COMMIT_AND_WAIT, SIGNALS, TILE, fails, noise, patched, run, wait_for

# The hardware's code and the bytes of each type. The last three count 16 elements.
U8, U16, U32, S32, U64 = (0, 1), (1, 2), (2, 4), (3, 4), (4, 8)
F16, F32, F32_FTZ, TF32 = (6, 2), (7, 4), (8, 4), (7 | 1 << 9, 4)
U4, U4_PADDED, U6 = (11, 8), (12, 8), (13, 12)
BACKGROUND = noise(TILE, 1)


@dataclass
class Map:
    type: tuple
    dims: list
    box: list
    swizzle: int = 0
    steps: tuple = (1,) * 5
    nan: bool = False
    interleave: int = 0
    # For im2col, `box` is the channels and the pixels.
    corners: tuple = ()
    wide: bool = False

    @property
    def unit(self):
        return self.interleave or self.type[1]

    @property
    def strides(self):
        """Those of all dimensions, and then the tensor's size. Each row has padding."""
        strides = [self.unit, (self.dims[0] * self.unit + 32) // 32 * 32]
        for dim in self.dims[1:]:
            strides.append(strides[-1] * dim)
        return strides

    def encode(self):
        flags = bool(self.corners) | len(self.dims) - 1 << 4 | self.type[0] << 7
        flags |= self.interleave // 16 << 11 | [0, 32, 64, 128].index(self.swizzle) << 13
        bits = (flags | self.nan << 15) << 64
        for i, dim in enumerate(self.dims):
            bits |= dim - 1 << 256 + 32 * i | self.steps[i] - 1 << 416 + 3 * i
            if i > 0:
                bits |= self.strides[i] // 16 << 64 + 32 * i
        for i, size in enumerate(self.box):
            bits |= size - 1 << (480 if self.corners and i else 440 + 8 * i)
        for i, pair in enumerate(self.corners):
            width = 16 // len(self.corners)
            for first, corner in zip((448, 464), pair, strict=True):
                bits |= corner % 2**width << first + width * i
        return (bits | self.wide << 496).to_bytes(128, "little")

    def get_tile_rows(self, start):
        ranges = [range(a, a + n, s) for a, n, s in zip(start, self.box, self.steps, strict=False)]
        return [[(x, *rest[::-1]) for x in ranges[0]] for rest in itertools.product(*ranges[:0:-1])]

    def pair_places(self, rows, shared):
        """For each element, its place in the tile, and in the tensor or None."""
        pitch = max(len(rows[0]) * self.unit, 0 if self.interleave else self.swizzle)
        for y, row in enumerate(rows):
            for x, point in enumerate(row):
                inside = all(0 <= at < dim for at, dim in zip(point, self.dims, strict=True))
                place = sum(at * stride for at, stride in zip(point, self.strides, strict=False))
                for byte in range(self.unit):
                    at = shared + y * pitch + x * self.unit + byte
                    at ^= at >> 3 & max(self.swizzle - 16, 0)
                    yield at, place + byte if inside else None


def vector(values):
    return "{" + ", ".join(map(str, values)) + "}"


def load_text(tensor, start, shared=0, mode="tile", info=()):
    return (
        f"cp.async.bulk.tensor.{len(tensor.dims)}d.shared::cluster.global.{mode}.{SIGNALS} "
        f"[tile+{shared}], [map, {vector(start)}], [bar]{', ' + vector(info) if info else ''};"
    )


def store_text(tensor, start, shared=0, mode="tile", operation=None):
    name = f"cp.reduce.async.bulk.tensor.{operation}" if operation else "cp.async.bulk.tensor"
    return (
        f"{name}.{len(tensor.dims)}d.global.shared::cta.{mode}.bulk_group "
        f"[map, {vector(start)}], [tile+{shared}]; {COMMIT_AND_WAIT}"
    )


def check_load(tensor, start, shared=0, rows=None, **text):
    data, want = noise(tensor.strides[-1]), bytearray(BACKGROUND)
    places = list(tensor.pair_places(rows or tensor.get_tile_rows(start), shared))
    for at, place in places:
        fill = b"\xf7\x7f"[at % 2] if tensor.nan else 0
        want[at] = fill if place is None else data[place]
    body = load_text(tensor, start, shared, **text) + wait_for(len(places))
    assert run(body, data, [BACKGROUND], tensor.encode()) == (data, [want]), (tensor, start)


def check_store(tensor, start, shared=0, rows=None, **text):
    data = noise(tensor.strides[-1])
    want = bytearray(data)
    for at, place in tensor.pair_places(rows or tensor.get_tile_rows(start), shared):
        if place is not None:
            want[place] = BACKGROUND[at]
    body = store_text(tensor, start, shared, **text)
    assert run(body, data, [BACKGROUND], tensor.encode())[0] == want, (tensor, start)


def test_random_tiles():
    choose = random.Random(7)
    for rank, swizzle in itertools.product(range(1, 6), (0, 32, 64, 128)):
        kind = choose.choice([U8, F16, F32, U64])
        chunk = 16 // kind[1]
        box = [chunk * choose.randint(1, (swizzle or 80) // 16)]
        box += [choose.randint(1, [0, 0, 24, 4, 3, 2][rank]) for _ in range(rank - 1)]
        dims = [choose.randint(size, 2 * size) for size in box]
        steps = (1, *(choose.choice([1, 1, 2, 3]) for _ in range(4)))
        tensor = Map(kind, dims, box, swizzle, steps, nan=kind in (F16, F32))
        start = [chunk * choose.randint(-1, 2), *(choose.randint(-1, 1) for _ in dims[1:])]
        shared = 128 * choose.randint(0, 4)
        check_load(tensor, start, shared)
        check_store(tensor, [abs(at) for at in start], shared)


def test_interleave():
    for slice_bytes, swizzle in (16, 0), (32, 32):
        tensor = Map(F16, [7, 3, 2], [5, 2, 2], swizzle, (2, 1, 1), interleave=slice_bytes)
        check_load(tensor, [-1, 2, 0])
        check_store(replace(tensor, steps=(1, 1, 1)), [3, 1, 0])


def test_gather_and_scatter():
    tensor = Map(U16, [40, 10], [32, 1], 64)
    rows = [[(x, y) for x in range(16, 48)] for y in (2, 11, 0, 9)]
    check_load(tensor, [16, 2, 11, 0, 9], 128, rows, mode="tile::gather4")
    check_store(tensor, [16, 2, 11, 0, 9], 128, rows, mode="tile::scatter4")


def list_pixels(tensor, start, offsets, count):
    """Lists every place of the filter in a batch, and takes `count` from `start` on."""
    axes = [range(at, at + 1) for at in start[1:-1]]
    for i, (lower, upper) in enumerate(tensor.corners):
        axes[i] = range(lower, tensor.dims[i + 1] + upper, tensor.steps[i + 1])
    bases = [base[::-1] for base in itertools.product(range(count), *axes[::-1])]
    shifts = [*offsets, 0, 0, 0, 0]
    return [
        [(start[0] + c, *map(sum, zip(base, shifts, strict=False))) for c in range(tensor.box[0])]
        for base in bases[bases.index(tuple(start[1:])) :][:count]
    ]


def test_im2col():
    for tensor, start, offsets in [
        (Map(U32, [8, 5, 3], [4, 20], corners=[(-2, 1)]), [4, -1, 1], [2]),
        (Map(U16, [64, 9, 4, 3], [8, 64], corners=[(-1, -1)] * 2), [7, 7, 2, 0], [0, 1]),
        (Map(U16, [20, 8, 6, 3], [16, 32], 32, (1, 2, 2, 1), corners=[(-1, -1), (0, -2)]),
         [8, 5, 2, 0], [1, 2]),
        (Map(U8, [16, 3, 2, 3, 2], [16, 40], corners=[(0, -1), (-1, 0), (1, 0)]),
         [0, 1, 0, 2, 0], [1, 0, 1]),
    ]:  # fmt: skip
        rows = list_pixels(tensor, start, offsets, tensor.box[1])
        check_load(tensor, start, rows=rows, mode="im2col", info=offsets)
    tensor, start = Map(U32, [8, 5, 4, 2], [8, 30], corners=[(1, -1), (0, 0)]), [0, 2, 1, 0]
    check_store(tensor, start, rows=list_pixels(tensor, start, [], 30), mode="im2col_no_offs")


def test_wide_im2col():
    tensor = Map(U16, [32, 9, 3, 4], [32, 12], 64, (1, 2, 1, 1), corners=[(-1, 0)], wide=True)
    start = [0, 3, 2, 1]
    rows = list_pixels(tensor, start, [1], 12 + 2)
    check_load(tensor, start, rows=rows, mode="im2col::w", info=[2, 1])
    tensor = replace(tensor, corners=[(1, 0)])
    check_store(tensor, start, rows=list_pixels(tensor, start, [], 12), mode="im2col_no_offs::w")
    body = load_text(tensor, start, mode="im2col::w::128", info=[1, 0])
    fails("wHalo must be 0", body, tensor_map=tensor.encode())


def test_small_elements():
    for kind, chunk in (U4, 8), (U4_PADDED, 16), (U6, 16):
        tensor, size = Map(kind, [256, 2], [128, 2]), kind[1]
        row = tensor.strides[1]
        data = noise(2 * row)
        groups = [data[y * row + x * size :][:size] for y in range(2) for x in range(8, 16)]
        body = load_text(tensor, [128, 0]) + wait_for(16 * size)
        tile = run(body, data, tensor_map=tensor.encode())[1][0]
        assert [tile[i * chunk :][:size] for i in range(16)] == groups, kind

    tensor = Map(U6, [128], [128])
    want = sum(byte % 64 << 6 * i for i, byte in enumerate(BACKGROUND[:128]))
    data, _ = run(store_text(tensor, [0]), bytes(96), [BACKGROUND], tensor.encode())
    assert data == want.to_bytes(96, "little")


def test_loads_round_to_tf32():
    tensor = Map(TF32, [4], [4])
    data = struct.pack("<4I", 0x3F801000, 0x3F803000, 0xBF801001, 0x7F7FFFFF)
    tile = run(load_text(tensor, [0]) + wait_for(16), data, tensor_map=tensor.encode())[1][0]
    assert struct.unpack_from("<4I", tile) == (0x3F800000, 0x3F804000, 0xBF802000, 0x7F800000)


def test_reductions():
    tiny = 2**-140
    for kind, code, operation, old, operands, want in [
        (S32, "i", "min", [1, -2, 3, 4], [-1, 2, 5, -9], [-1, -2, 3, 4]),
        (U32, "I", "inc", [1, 5, 7, 4], [5, 5, 5, 5], [2, 0, 0, 4]),
        (F32, "f", "add", [1, tiny, 3, 4], [2, tiny, -4, 1], [3, 2 * tiny, -1, 4]),
        (F32_FTZ, "f", "add", [1, tiny, 3, 4], [2, tiny, -4, 1], [3, 0, -1, 4]),
        (F16, "e", "max", [1, -2, 3, 4], [2, -3, math.inf, 9], [2, -2, math.inf, 4]),
    ]:
        tensor = Map(kind, [3], [16 // kind[1]])
        tile = patched(BACKGROUND, 0, struct.pack(f"<4{code}", *operands))
        body = store_text(tensor, [0], operation=operation)
        data, _ = run(body, struct.pack(f"<4{code}", *old), [tile], tensor.encode())
        assert list(struct.unpack(f"<4{code}", data)) == want, kind


def test_pairs_signal_one_mbarrier():
    """Ranks 0, 1 and 3 get the box, and the even block of each pair counts the bytes."""
    tensor, data = Map(U8, [32], [32]), noise(32)
    body = f"""@first cp.async.bulk.tensor.1d.shared::cluster.global.{SIGNALS}.multicast::cluster
        .cta_group::2 [tile], [map, {{0}}], [bar], 11;
      shl.b32 r0, rank, 3;  shr.u32 r0, 0x200040, r0;  and.b32 r0, r0, 255;  {wait_for("r0")}"""
    _, tiles = run(body, data, [bytes(TILE)] * 4, tensor.encode())
    assert [tile[:32] for tile in tiles] == [data, data, bytes(32), data]


def test_overrides():
    tensor, data = Map(U32, [99, 99], [4, 3]), noise(256)
    body = f"""add.u64 d0, data, 16;  mov.u32 r0, 4;  mov.u16 h0, 0;  mov.u16 h1, 3;  mov.u16 h2, 2;
      cp.async.bulk.tensor.2d.shared::cta.global.{SIGNALS}.override::global_address
        .override::global_dim_stride [tile], [map, d0, {{h1, h2}}, {{r0}}, h0, {{0, 0}}], [bar];
      {wait_for(48)}"""
    tile = run(body, data, [BACKGROUND], tensor.encode())[1][0]
    assert tile[:48] == data[16:28] + bytes(4) + data[80:92] + bytes(20)


def test_map_built_on_the_device():
    tensor = Map(F16, [70, 9], [32, 4], 64, (1, 2), nan=True)
    fields = [
        "global_address.b64 data", "rank.b32 1", "elemtype.b32 6", "swizzle_mode.b32 2",
        "swizzle_atomicity.b32 0", "interleave_layout.b32 0", "fill_mode.b32 1",
        "global_dim.b32 0, 70", "global_dim.b32 1, 9", "box_dim.b32 0, 32", "box_dim.b32 1, 4",
        "element_stride.b32 1, 2", f"global_stride.b64 0, {tensor.strides[1]}",
    ]  # fmt: skip
    body = "".join(
        "tensormap.replace.tile.shared::cta.b1024." + field.replace(" ", " [tile], ", 1) + ";\n"
        for field in fields
    )
    body += """
      tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned
      [data], [tile], 128;"""
    data, _ = run(body, bytes(128), block=32)
    assert data[8:] == tensor.encode()[8:] and data[:8] != bytes(8)


def test_faults():
    tensor = Map(U32, [8, 8], [4, 4])

    def check(message, body=None, **changes):
        body = body or load_text(tensor, [0, 0])
        fails(message, body, tensor_map=replace(tensor, **changes).encode(), target="sm_100a")

    check("invalid tensor map: boxDim[0] is 3", box=[3, 4])
    check("invalid tensor map: boxDim[0] covers 64 bytes", box=[16, 4], swizzle=32)
    check("invalid tensor map: oobFill is NaN", nan=True)
    check("rank is 1, but the instruction says '.2d'", dims=[8], box=[4])
    check("box has 262144 bytes", box=[256, 256])
    check("tensorCoords[0] is 2, but must be a multiple of 4", load_text(tensor, [2, 0]))
    check("tensorCoords[1] is -1, but only a load", store_text(tensor, [0, -1]))
    check("dstMem is 0x440, but must be a multiple of 128", load_text(tensor, [0, 0], 64))
    check("boxDim[1] is 4, but must be 1", load_text(tensor, [0] * 5, mode="tile::gather4"))
    check("which this reduction does not", store_text(tensor, [0, 0], operation="inc"), type=S32)
    check("tensorMap is 0x", "add.u64 map, map, 32;" + load_text(tensor, [0, 0]))
    check("found shared", "cvta.shared.u64 map, tile;" + load_text(tensor, [0, 0]))
    check("out-of-bounds global read", load_text(tensor, [0, 500]), dims=[8, 999])
    check("boxDim[0] is 3", "cp.async.bulk.prefetch.tensor.2d.L2.global [map, {0, 0}];", box=[3, 4])
    check("box_dim is 257", "tensormap.replace.tile.box_dim.b1024.b32 [map], 0, 257;")
    check("global_stride is 8", "tensormap.replace.tile.global_stride.b1024.b64 [map], 0, 8;")
    tensor = Map(U32, [8, 8, 2], [4, 4], corners=[(0, -1)])
    check("mode is im2col, but the instruction's is tiled", load_text(tensor, [0, 0, 0]))
    check("corners are 0 and 6", load_text(tensor, [0, 7, 0], mode="im2col", info=[0]))


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()
