import itertools
import sys

from harness import Buffer, launch

FILE = sys.argv[1]

# Each block writes 16 words about itself.
out = Buffer("I", [0] * 16 * 32)
launch(FILE, "places", out, grid="4,4,2")
for number, (z, y, x) in enumerate(itertools.product(range(2), range(4), range(4))):
    own, sizes = [x % 2, y % 2, 0, x % 2 + 2 * (y % 2)], [2, 2, 1, 4]
    want = [*own, *sizes, x // 2, y // 2, z, 1, 2, 2, 2, 0]
    assert out.values[16 * number :][:16] == want, (x, y, z)

out = Buffer("I", [0] * 8 * 4)
launch(FILE, "ring", out, grid=8, block=48)
for block in range(8):
    neighbor = block // 4 * 4 + (block + 1) % 4
    assert out.values[4 * block :][:4] == [
        100 + neighbor,
        neighbor % 4,
        48 * 4 * (block % 4 == 0),
        1,
    ]

out = Buffer("I", [0] * 2)
launch(FILE, "handshake", out, grid=2, block=64)
assert out.values == [64 * 5, 0]

# Each block's work is done once, and by the first cluster, which cancels all the others.
out = Buffer("I", [0] * 4 * 3 * 2)
launch(FILE, "steal", out, grid="4,3,2")
assert out.values == [1, 2] * 12
