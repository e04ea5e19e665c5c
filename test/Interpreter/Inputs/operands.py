"""Makes the operands of wgmma and tcgen05, from layouts in CuTe's notation as the manual has it.

A test's arguments, if it has any, are those of a run of ptx-opt that each kernel goes through.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

random = np.random.default_rng(16)

# The bits of the exponent and of the fraction.
FLOATS = {"f32": (8, 23), "tf32": (8, 23), "f16": (5, 10), "bf16": (8, 7), "e4m3": (4, 3)}
FLOATS |= {"e5m2": (5, 2), "e3m2": (3, 2), "e2m3": (2, 3), "e2m1": (2, 1)}
WIDTHS = {name: 1 + sum(bits) for name, bits in FLOATS.items()}
WIDTHS |= {"s32": 32, "s8": 8, "u8": 8, "b1": 1}


def draw(kind, *shape):
    """Numbers whose sums of products every tensor core holds exactly."""
    if kind in FLOATS:
        return random.choice([-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2], shape)
    if kind == "s32":
        # Two thirds are about to overflow.
        return random.integers(-999, 999, shape) + random.integers(-1, 2, shape) * (2**31 - 1000)
    low, high = {"s8": (-128, 128), "u8": (0, 256), "b1": (0, 2)}[kind]
    return random.integers(low, high, shape)


def saturate(values):
    return values.clip(-(2**31), 2**31 - 1)


def encode(values, kind):
    if kind not in FLOATS:
        return values.astype(np.int64) % 2 ** WIDTHS[kind]
    exponent_bits, fraction_bits = FLOATS[kind]
    least = 2 - 2 ** (exponent_bits - 1)
    exponent = np.where(values == 0, least, np.maximum(np.frexp(values)[1] - 1, least))
    significand = np.ldexp(np.abs(values), fraction_bits - exponent).astype(np.int64)
    sign = (values < 0).astype(np.int64) << (exponent_bits + fraction_bits)
    return sign + ((exponent.astype(np.int64) - least) << fraction_bits) + significand


def pack(codes, width):
    """Joins the codes along the last axis into bytes, lowest bits first."""
    bits = (codes[..., None] >> np.arange(width) & 1).astype(np.uint8)
    return np.packbits(bits.reshape(*codes.shape[:-1], -1), axis=-1, bitorder="little")


def words(codes, width):
    return np.ascontiguousarray(pack(codes, width)).view("<u4")


def layout(shape, stride):
    """The offsets of one mode of a layout, whose first part runs fastest."""
    offsets = np.zeros(1, int)
    for size, step in zip(shape, stride, strict=True):
        offsets = (np.arange(size)[:, None] * step + offsets).ravel()
    return offsets


def make_sparse(stored, unit=1, pairs=((0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3), (2, 1))):
    """Gives the whole matrix and the codes. `unit` elements move together; for tf32 it is 0.5."""
    rows, depth = stored.shape
    if unit < 1:
        upper = random.integers(0, 2, stored.shape)
        whole = np.stack([stored * (1 - upper), stored * upper], -1)
        return whole.reshape(rows, -1), np.where(upper, 0b1110, 0b0100)
    groups = stored.reshape(rows, -1, 2, unit)
    indices = random.choice(pairs, groups.shape[:2])
    whole = np.zeros((*groups.shape[:2], 4, unit), stored.dtype)
    np.put_along_axis(whole, indices[..., None], groups, 2)
    return whole.reshape(rows, 2 * depth), indices[..., 0] + 4 * indices[..., 1]


class Shared:
    """An image of shared memory, which starts at a multiple of 1024."""

    SIZE = 48 << 10

    def __init__(self):
        self.bytes = random.integers(0, 256, self.SIZE, np.uint8)
        self.end = 0

    def add(self, codes, width, swizzle=0, transposed=False, room=None, atom=16, base=0):
        """Stores a matrix of M or N by K, and gives its descriptor, relative to the image."""
        per_chunk = 128 // (room or width)
        lines = codes.T if transposed else codes
        lines = np.pad(lines, ((0, -len(lines) % 8), (0, -lines.shape[1] % per_chunk)))
        chunks = pack(lines.reshape(len(lines), -1, per_chunk), width)
        count, length = chunks.shape[:2]

        # These count chunks.
        wide, tall = max(swizzle // 16, 1), 4 if atom == 32 else 8
        near = wide * tall
        far = near * (count // tall + 2)
        across = layout((tall, count // tall), (wide, near))
        along = layout((wide, -(-length // wide)), (1, far))[:length]
        leading, stride = (near, far) if transposed and not swizzle else (far, near)
        offsets = 16 * (across[:, None] + along)
        if atom == 32:
            offsets ^= (offsets >> 2) & 0b1100000
        else:
            offsets ^= (offsets >> 3) & ((wide - 1) << 4)

        start = self.end + 128 * base
        self.bytes[start + offsets[..., None] + np.arange(chunks.shape[2])] = chunks
        self.end = (start + int(offsets.max())) // 1024 * 1024 + 1024
        mode = 1 if atom == 32 else {0: 0, 128: 2, 64: 4, 32: 6}[swizzle]
        return start >> 4 | leading << 16 | stride << 32 | base << 49 | mode << 61


# Each block copies its image. Each thread has 512 words of `data`, at `mine`. `origin` is what a
# relative descriptor lacks.
KERNEL = """.version 9.4
.target {target}
.address_size 64
.extern .shared .align 1024 .b8 image[];
.entry k(.param .u64 images, .param .u64 data) .reqnctapercluster {blocks} {{
  .reg .b32 t, block, i, at, r<512>;
  .reg .b64 from, mine, origin, a, b, word;
  .reg .pred p;
  mov.b32 t, %tid.x;
  mov.b32 block, %ctaid.x;
  ld.param.u64 mine, [data];
  mad.lo.u32 i, block, 128, t;
  mad.wide.u32 mine, i, 2048, mine;
  shl.b32 i, t, 3;
copy:
  ld.param.u64 from, [images];
  mad.lo.u32 at, block, {size}, i;
  mad.wide.u32 from, at, 1, from;
  ld.global.b64 word, [from];
  mov.b32 at, image;
  add.u32 at, at, i;
  st.shared.b64 [at], word;
  add.u32 i, i, 1024;
  setp.lt.u32 p, i, {size};
  @p bra copy;
  mov.b32 at, image;
  bfe.u32 at, at, 4, 14;
  cvt.u64.u32 origin, at;
  fence.proxy.async;
  bar.sync 0;
  {body}
}}
"""


def registers(first, count):
    return "{" + ", ".join(f"r{first + i}" for i in range(count)) + "}"


def load(first, count):
    return "".join(f"ld.global.b32 r{i}, [mine+{4 * i}];\n" for i in range(first, first + count))


def store(first, count):
    return "".join(f"st.global.b32 [mine+{4 * i}], r{i};\n" for i in range(first, first + count))


def run(target, body, images, data):
    """Runs a block of 128 threads for each image, and gives what `data` then holds."""
    with tempfile.TemporaryDirectory() as folder:
        source, image_file, data_file = (Path(folder, name) for name in ("k.ptx", "in", "out"))
        blocks = len(images)
        source.write_text(KERNEL.format(target=target, blocks=blocks, size=Shared.SIZE, body=body))
        if sys.argv[1:]:
            source.write_bytes(subprocess.check_output(["ptx-opt", source, *sys.argv[1:]]))
        np.concatenate([image.bytes for image in images]).tofile(image_file)
        data.astype("<u4").tofile(data_file)
        shape = f"--grid={blocks}", "--block=128", f"--shared={Shared.SIZE}"
        buffers = f"--arg=buf:{image_file}", f"--arg=buf:{data_file}:{data_file}"
        subprocess.run(["ptx-run", source, *shape, *buffers], check=True)
        return np.fromfile(data_file, "<u4").reshape(data.shape)
