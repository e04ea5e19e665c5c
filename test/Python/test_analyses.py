# RUN: %pytest %s

import random

import mlir_ptx
import pytest
from mlir_ptx import SourceLocation, ptx

HEADER = ".version 8.8\n.target sm_90a\n.address_size 64\n"
REGISTERS = ".reg .b32 a, b, c, d; .reg .b64 at; .reg .pred p;\n"


def kernel(body):
    return mlir_ptx.parse(f"{HEADER}.entry k() {{\n{REGISTERS}{body}\n}}").function("k")


def names(values):
    return " ".join(sorted(value.name for value in values))


def test_blocks(saxpy):
    entry, body, end = blocks = saxpy.function("saxpy").blocks
    assert [block.label for block in blocks] == [None, None, "$L__BB0_2"]
    assert [block.successors for block in blocks] == [[end, body], [end], []]
    assert [block.predecessors for block in blocks] == [[], [entry], [entry, body]]
    assert [len(block.instructions) for block in blocks] == [10, 9, 1]
    assert all(i.block == block for block in blocks for i in block.instructions)


def test_a_table_names_each_successor_once():
    entry, one, two = kernel("t: .branchtargets y, x, y; brx.idx a, t; x: ret; y: ret;").blocks
    assert entry.successors == [two, one] and two.predecessors == [entry]


def test_declarations():
    module = mlir_ptx.parse(
        HEADER
        + """.const .u16 table[] = {1, 2, 3};
        .entry _Z5scalePfi(.param .align 16 .b8 s[32]) {
          .reg .v4 .f32 v; .reg .pred p; .reg .b64 r<9>; .shared .v2 .f32 tile[4][8];
          ld.const.u16 r7, [table+2]; ld.shared.f32 v.x, [tile];
        }"""
    )
    [f], [table] = module.functions, module.variables
    everything = [table, *f.parameters, *f.registers, *f.variables]
    assert [(v.name, v.space, v.type, v.lanes, v.shape, v.size, v.align) for v in everything] == [
        ("table", "const", "u16", 1, (0,), 6, 2),
        ("s", "param", "b8", 1, (32,), 32, 16),
        ("v", "reg", "f32", 4, (), 16, 0),
        ("p", "reg", "pred", 1, (), 0, 0),
        ("r7", "reg", "b64", 1, (), 8, 0),
        ("tile", "shared", "f32", 2, (4, 8), 256, 8),
    ]
    assert (f.demangled_name, table.demangled_name) == ("scale(float*, int)", "table")
    assert table.uses + f.variables[0].uses == f.instructions
    assert not hasattr(f, "size")


def test_definitions_and_uses():
    f = kernel("mov.b32 a, 1; @p add.s32 a, a, a; ld.u32 b, [at+4]; st.u32 [at], a;")
    move, add, load, store = f.instructions
    a, _, c, _, at, p = f.registers
    assert (a.definitions, a.uses) == ([move, add], [add, store])
    assert (at.uses, p.uses, c.uses, c.definitions) == ([load, store], [add], [], [])
    assert (add.reads, add.writes, store.writes) == ([a, p], [a], [])
    store.erase()
    assert a.uses == [add] and names(add.live_out) == "at"


@pytest.mark.parametrize(
    ("body", "live"),
    [
        ("mov.b32 a, b; st.u32 [at], a;", "at b"),
        ("@p mov.b32 a, b; st.u32 [at], a;", "a at b p"),
        (".reg .v2 .b32 v; mov.b32 v.x, 1; st.v2.b32 [at], v;", "at v"),
        (".reg .v2 .b32 v; ld.v2.b32 v, [at]; st.v2.b32 [at], v;", "at"),
        ("ret; st.u32 [at], a;", ""),
    ],
)
def test_what_is_live_at_the_start(body, live):
    assert names(kernel(body).blocks[0].live_in) == live


def test_an_unknown_instruction_may_read_and_write_its_operands():
    text = HEADER + ".entry k() { .reg .b32 a; mov.b32 a, 1; frobnicate a; }"
    with pytest.warns(mlir_ptx.PTXWarning):
        [move] = mlir_ptx.parse(text, allow_unknown=True).function("k").instructions
    [a] = move.live_out
    [unknown] = a.uses
    assert (str(unknown), unknown.mnemonic) == ("frobnicate a;", "ptx.unknown")
    assert a.definitions == [move, unknown] and unknown.writes_memory


def test_a_return_parameter_is_live_to_the_end():
    text = ".func (.reg .b32 y) f(.reg .b32 x) { add.s32 y, x, 1; }"
    [add] = mlir_ptx.parse(HEADER + text).function("f").instructions
    assert (names(add.live_in), names(add.live_out)) == ("x", "y")


def test_asynchronous_operands_are_live_until_their_wait():
    *_, commit, wait = kernel(
        """.reg .f32 f<4>; wgmma.fence.sync.aligned;
        wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {f0, f1, f2, f3},
            {a, b, c, d}, at, p, 1, 1, 0;
        wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"""
    ).instructions
    assert (names(commit.live_out), wait.live_out) == ("a b c d f0 f1 f2 f3", [])


@pytest.mark.parametrize("seed", range(40))
def test_liveness_is_the_least_solution_of_its_equations(seed):
    rng, count = random.Random(seed), 25
    lines, rows = [], []
    for n in range(count):
        d, x, target = rng.choice("abcd"), rng.choice("abcd"), rng.randrange(count)
        text, *row = rng.choices(
            [
                (f"mov.b32 {d}, {x};", {x}, {d}, [n + 1]),
                (f"mov.b32 {d}, 0;", set(), {d}, [n + 1]),
                (f"@p mov.b32 {d}, 0;", {"p"}, set(), [n + 1]),
                (f"@p bra L{target};", {"p"}, set(), [n + 1, target]),
                (f"bra L{target};", set(), set(), [target]),
                ("ret;", set(), set(), []),
            ],
            weights=[3, 5, 1, 4, 1, 1],
        )[0]
        lines.append(f"L{n}: {text}")
        rows.append(row)
    before, after = ([set() for _ in range(count + 1)] for _ in range(2))
    for _ in range(count + 1):
        for n, (read, overwritten, successors) in enumerate(rows):
            after[n] = set().union(*(before[s] for s in successors))
            before[n] = read | (after[n] - overwritten)
    for n, instruction in enumerate(kernel("\n".join(lines)).instructions):
        assert {v.name for v in instruction.live_in} == before[n]
        assert {v.name for v in instruction.live_out} == after[n]


def test_value_form():
    text = (
        HEADER
        + """.entry k(.param .u64 out) { .reg .b32 i; .reg .b64 at; .reg .pred p;
      ld.param.u64 at, [out]; mov.u32 i, %tid.x;
      again: add.s32 i, i, 1; setp.lt.s32 p, i, 9; @p bra again; st.u32 [at], i; }"""
    )
    module = mlir_ptx.parse(text)
    module.run("ptx-to-ssa")
    load, *_, add, compare, branch, store = module.function("k").instructions
    [at], [i] = load.results, add.results
    assert (at.space, at.size, at.definitions, at.uses) == (None, 8, [load], [store])
    assert i.uses == [compare, branch, store]
    assert add.block.live_in == [at, add.sources[0]] and add.live_out == [at, i]
    assert add.sources[0].definitions == [] and store.live_out == []


def test_liveness_needs_a_whole_function(module):
    with module.kernel("k") as [], mlir_ptx.if_(ptx("setp.eq.s32")(1, 2)):
        entry = module.function("k").blocks[0]
        with pytest.raises(mlir_ptx.VerificationError):
            _ = entry.live_in


def test_source_locations():
    text = """.file 1 "main.cu"\n.file 2 "lib.h"
    .entry k() { membar.gl;
      .loc 1 12 5
      membar.gl;
      .loc 2 3 9, function_name name, inlined_at 1 12 5
      .loc 2 7 2, function_name name+2, inlined_at 2 3 9
      bra next; next: membar.gl; }
    .section .debug_str { .b8 120, 0\nname: .b8 102, 0, 103, 0 }"""
    found = [i.location for i in mlir_ptx.parse(HEADER + text).function("k").instructions]
    outer = SourceLocation("main.cu", 12, 5)
    inner = SourceLocation("lib.h", 7, 2, "g", SourceLocation("lib.h", 3, 9, "f", outer))
    assert found == [None, outer, inner, inner]
    assert str(inner) == "lib.h:7:2, inlined at lib.h:3:9, inlined at main.cu:12:5"


@pytest.mark.parametrize(
    ("text", "space", "size"),
    [
        ("add.s32 a, b, c", None, None),
        ("ld.u8 a, [at]", "generic", 1),
        ("st.shared::cluster.v4.b32 [a], {a, b, c, d}", "shared_cluster", 16),
        ("atom.global.cas.b64 at, [at], at, at", "global", 8),
        ("red.global.add.noftz.v2.f16x2 [at], {a, b}", "global", 8),
        ("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {a, b}, [c]", "shared", 8),
        ("stmatrix.sync.aligned.m8n8.x1.shared.b16 [c], {a}", "shared", 4),
        ("mbarrier.test_wait.shared.b64 p, [a], at", "shared", 8),
        ("cp.async.ca.shared.global [a], [at], 8, b", "shared", 8),
        ("cp.async.bulk.global.shared::cta.bulk_group [at], [a], 256", "global", 256),
        ("cp.async.bulk.global.shared::cta.bulk_group [at], [a], b", "global", None),
        ("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [at, {a}], [b]", "global", None),
        ("tensormap.replace.tile.rank.global.b1024.b32 [at], a", "global", 128),
        ("prefetch.global.L2 [at]", "global", None),
    ],
)
def test_accesses(text, space, size):
    [instruction] = kernel(text + ";").instructions
    assert (instruction.space, instruction.access_size) == (space, size)


def test_effects():
    add, carry, load, barrier = kernel(
        "add.s32 a, b, c; addc.cc.u32 a, b, c; ld.volatile.u32 a, [at]; bar.sync 0;"
    ).instructions
    assert (add.effects, carry.effects) == (set(), {"reads_carry", "writes_carry"})
    assert load.effects == {"reads_memory", "volatile"} and not load.is_convergent
    assert barrier.is_convergent and "ordering" in barrier.effects
