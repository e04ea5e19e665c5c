"""Writes the inputs of the benchmarks."""

from pathlib import Path
from typing import TextIO

ROOT = Path(__file__).resolve().parent.parent
HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"

KERNEL_START = """
.visible .entry {name}(
\t.param .u64 {name}_param_0,
\t.param .u32 {name}_param_1
)
{{
\t.reg .pred \t%p<{registers}>;
\t.reg .f32 \t%f<{registers}>;
\t.reg .b32 \t%r<{registers}>;
\t.reg .b64 \t%rd<{registers}>;
\t.shared .align 4 .b8 tile[16384];

\tld.param.u64 \t%rd1, [{name}_param_0];
\tld.param.u32 \t%r1, [{name}_param_1];
\tcvta.to.global.u64 \t%rd2, %rd1;
\tmov.u32 \t%r2, %tid.x;
\tmov.u32 \t%r3, tile;
\tmov.f32 \t%f1, 0f00000000;
"""

# Written as compilers write: a new register for each result, but for the sum in %f1.
ROUND = """\
\tmad.lo.s32 \t%r{0}, %r2, {stride}, %r1;
\tmul.wide.u32 \t%rd{0}, %r{0}, 16;
\tadd.s64 \t%rd{1}, %rd2, %rd{0};
\tld.global.nc.v4.f32 \t{{%f{0}, %f{1}, %f{2}, %f{3}}}, [%rd{1}+{offset}];
\tfma.rn.f32 \t%f{4}, %f{0}, %f{1}, %f{2};
\tmul.f32 \t%f{5}, %f{4}, 0f3FB8AA3B;
\tex2.approx.ftz.f32 \t%f{6}, %f{5};
\tshl.b32 \t%r{1}, %r{0}, 2;
\tand.b32  \t%r{2}, %r{1}, 8188;
\tadd.s32 \t%r{3}, %r3, %r{2};
\tst.shared.f32 \t[%r{3}+{offset}], %f{6};
\tbar.sync \t0;
\tld.shared.u32 \t%r{4}, [%r{3}];
\t// begin inline asm
\tshfl.sync.bfly.b32 %r{5}, %r{4}, 16, 31, -1;
\t// end inline asm
\tsetp.lt.u32 \t%p{0}, %r{5}, %r1;
\t@%p{0} bra \t$L__BB{0};

\tcvt.rn.f32.u32 \t%f{7}, %r{5};
\tfma.rn.f32 \t%f1, %f{7}, %f{3}, %f1;

$L__BB{0}:
\tselp.b32 \t%r{6}, %r{4}, %r{5}, %p{0};
\tst.global.u32 \t[%rd{1}], %r{6};
"""
KERNEL_END = "\tst.global.f32 \t[%rd2], %f1;\n\tret;\n\n}\n"
REGISTERS_PER_ROUND = 8


def write_kernel(out: TextIO, name: str, instructions: int) -> None:
    rounds = instructions // ROUND.count(";")
    out.write(KERNEL_START.format(name=name, registers=(rounds + 1) * REGISTERS_PER_ROUND))
    for number in range(1, rounds + 1):
        first = number * REGISTERS_PER_ROUND
        registers = range(first, first + REGISTERS_PER_ROUND)
        out.write(ROUND.format(*registers, stride=number, offset=number % 512 * 16))
    out.write(KERNEL_END)


def write_module(folder: Path, megabytes: float) -> Path:
    """Kernels of 1,000 instructions each."""
    path = folder / f"{megabytes:g} MB.ptx"
    with path.open("w") as out:
        out.write(HEADER)
        while (size := out.tell()) < megabytes * 1e6:
            write_kernel(out, f"kernel{size}", 1000)
    return path


def write_function(folder: Path, instructions: int) -> Path:
    path = folder / f"{instructions:,} instructions.ptx"
    with path.open("w") as out:
        out.write(HEADER)
        write_kernel(out, "kernel", instructions)
    return path
