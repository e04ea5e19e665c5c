"""Runs statements between filling all of tensor memory and reading it back."""

import numpy as np
from operands import load, random, registers, run, store

VERSION = 1 << 46


def make_cells(blocks=1):
    return random.integers(0, 2**32, (blocks, 128, 512), np.uint32)


def run_on_cells(statements, images, cells, target="sm_100a"):
    """`base` is the allocation, and `own` the address of the warp's first lane."""
    group = f"cta_group::{len(images)}"
    meet = """tcgen05.fence::before_thread_sync;
        barrier.cluster.arrive; barrier.cluster.wait;
        tcgen05.fence::after_thread_sync;"""
    shape = "sync.aligned.32x32b.x128.b32"
    starts = range(0, 512, 128)
    fill = "".join(f"tcgen05.st.{shape} [own+{i}], {registers(i, 128)};\n" for i in starts)
    drain = "".join(f"tcgen05.ld.{shape} {registers(i, 128)}, [own+{i}];\n" for i in starts)
    body = f""".shared .b64 done; .shared .b32 slot;
        .reg .b32 base, own; .reg .pred allocates, first;
        setp.lt.u32 allocates, t, 32;
        setp.eq.u32 first, t, 0;
        @first mbarrier.init.shared.b64 [done], 1;
        @allocates tcgen05.alloc.{group}.sync.aligned.shared::cta.b32 [slot], 512;
        {meet}
        ld.shared.b32 base, [slot];
        and.b32 own, t, 96;
        mad.lo.u32 own, own, 65536, base;
        {load(0, 512)} {fill}
        tcgen05.wait::st.sync.aligned;
        {meet}
        {statements}
        {meet}
        {drain}
        tcgen05.wait::ld.sync.aligned;
        {store(0, 512)}
        {meet}
        @allocates tcgen05.dealloc.{group}.sync.aligned.b32 base, 512;"""
    return run(target, body, images, cells)


def run_on_tensor_core(statements, images, cells, target="sm_100a"):
    """The first thread issues the statements, and all wait for their end."""
    blocks = len(images)
    commit = f"tcgen05.commit.cta_group::{blocks}.mbarrier::arrive::one.shared::cluster"
    commit += ".multicast::cluster.b64 [done], 3" if blocks == 2 else ".b64 [done]"
    text = f"""setp.eq.and.u32 p, block, 0, first;
        @!p bra wait;
        {statements}
        {commit};
        wait: mbarrier.try_wait.parity.shared.b64 p, [done], 0;
        @!p bra wait;"""
    return run_on_cells(text, images, cells, target)
