"""Runs a few instructions on global and shared bytes, and gives both back."""

import random
import subprocess
import tempfile
from pathlib import Path

TILE = 4096

# Each block fills `tile` from `images`, runs the body, and writes `tile` back.
KERNEL = """.version 9.4
.target {target}
.address_size 64
.shared .align 1024 .b8 tile[{size}];
.shared .align 8 .b64 bar;
.entry k(.param .u64 data_, .param .u64 images_, .param .u64 map_) {directives} {{
  .reg .pred p, first;
  .reg .b16 h<4>;
  .reg .b32 i, rank, at, r<16>;
  .reg .b64 data, image, map, d<4>;
  .reg .b128 q;
  ld.param.u64 data, [data_];
  ld.param.u64 image, [images_];
  ld.param.u64 map, [map_];
  st.u64 [map], data;
  fence.proxy.tensormap::generic.release.gpu;
  fence.proxy.tensormap::generic.acquire.gpu [map], 128;
  mov.u32 rank, %cluster_ctarank;
  setp.eq.u32 first, rank, 0;
  mad.wide.u32 image, rank, {size}, image;
  mov.u32 i, 0;
fill:
  cvt.u64.u32 d0, i;  add.u64 d0, d0, image;  ld.u64 d1, [d0];
  mov.u32 at, tile;  add.u32 at, at, i;  st.shared.u64 [at], d1;
  add.u32 i, i, 8;  setp.lt.u32 p, i, {size};  @p bra fill;
  mbarrier.init.shared.b64 [bar], 1;
  fence.proxy.async;
  barrier.cluster.arrive;  barrier.cluster.wait;
  mov.u32 at, tile;
  {body}
  barrier.cluster.arrive;  barrier.cluster.wait;
  mov.u32 i, 0;
dump:
  mov.u32 at, tile;  add.u32 at, at, i;  ld.shared.u64 d1, [at];
  cvt.u64.u32 d0, i;  add.u64 d0, d0, image;  st.u64 [d0], d1;
  add.u32 i, i, 8;  setp.lt.u32 p, i, {size};  @p bra dump;
}}
"""

COMMIT_AND_WAIT = "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
SIGNALS = "mbarrier::complete_tx::bytes"


def wait_for(count):
    """Passes only if exactly `count` bytes are reported to the block's mbarrier."""
    return f"""mbarrier.arrive.expect_tx.shared.b64 _, [bar], {count};
      wait: mbarrier.try_wait.parity.shared.b64 p, [bar], 0;  @!p bra wait;"""


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def execute(body, data, tiles, tensor_map, block, target):
    text = KERNEL.format(
        body=body, size=TILE, target=target, directives=f".reqnctapercluster {len(tiles)}"
    )
    with tempfile.TemporaryDirectory() as folder:
        command = ["ptx-run", "--import-ptx", "-", f"--grid={len(tiles)}", f"--block={block}"]
        paths = [Path(folder, name) for name in ("data", "images", "map")]
        for path, content in zip(paths, (data, b"".join(tiles), tensor_map), strict=True):
            path.write_bytes(content)
            command.append(f"--arg=buf:{path}:{path}")
        done = subprocess.run(command, input=text, text=True, capture_output=True)
        return done, paths[0].read_bytes(), paths[1].read_bytes()


def run(body, data=bytes(16), tiles=None, tensor_map=bytes(128), block=1, target="sm_107a"):
    """There is a block for each of `tiles`. Gives the data and the tiles afterwards."""
    tiles = tiles or [bytes(TILE)]
    done, data, images = execute(body, data, tiles, tensor_map, block, target)
    assert done.returncode == 0, body + "\n" + done.stderr
    return data, [images[i : i + TILE] for i in range(0, len(images), TILE)]


def fails(message, body, data=bytes(4096), blocks=1, tensor_map=bytes(128), target="sm_107a"):
    done, _, _ = execute(body, data, [bytes(TILE)] * blocks, tensor_map, 1, target)
    assert done.returncode == 1 and message in done.stderr, f"{message}\n{body}\n{done.stderr}"


def patched(base, offset, part):
    return base[:offset] + part + base[offset + len(part) :]
