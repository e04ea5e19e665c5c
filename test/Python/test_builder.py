# RUN: %pytest %s

import subprocess

import mlir_ptx
import numpy as np
import pytest
from mlir_ptx import (
    Label,
    address,
    composite,
    for_range,
    if_,
    loop,
    pair,
    param,
    ptx,
    reg,
    sink,
    sreg,
    targets,
    variable,
)


def test_chains_compose():
    assert ptx("ld").global_.v4.f32 == ptx("ld.global.v4.f32")
    assert ptx("ld") + ptx(".global") + ptx() + "" + ptx().v4.f32 == ptx("ld.global.v4.f32")
    assert "ld" + ptx(".relaxed").gpu == ptx("ld", "relaxed", "gpu")
    assert str(ptx("ld").shared__cta) == "ld.shared::cta"
    assert str(ptx("tex")._2d) == "tex.2d"


def test_dir_lists_the_continuations():
    assert dir(ptx("shfl.sync.bfly")) == ["b32"]
    assert {"global_", "shared__cta", "v4"} <= set(dir(ptx("ld")))
    assert "shared" not in dir(ptx("ld").global_)
    with pytest.raises(AttributeError, match="'shared' cannot follow 'ld.global'"):
        _ = ptx("ld").global_.shared


def test_results_follow_from_the_table(module):
    with module.kernel("k", {"p": "u64", "x": "f32"}) as [p, x]:
        assert ptx("popc.b64")(p).type == "b32"
        assert [v.type for v in ptx("ld.v2.f64")(address(p))] == ["f64", "f64"]
        assert ptx("ld.u8")(address(p), out="u32").type == "b32"
        assert ptx("st.f32")(address(p, -4), x) is None
        both = ptx("shfl.sync.up.b32")(x, 1, 0, -1, out=pair("f32", "pred"))
        assert [v.type for v in both] == ["f32", "pred"]
        assert ptx("mov.b64")(p, out=[sink, "b32"]).type == "b32"
        assert sreg("%clock64").type == "b64"
        assert ptx("add.f32")(x, np.float32(0.5), out=x) == x
    assert "0f3F000000" in module.to_ptx()


def everywhere(module):
    """The module as built, as text, in value form, and as LLVM compiles it."""
    values = module.clone()
    values.run("ptx-to-ssa,canonicalize")
    return module, values, *map(mlir_ptx.parse, [module.to_ptx(), module.compile("nvptx")])


def test_loops_and_branches(module, ptxas):
    """Each thread counts the Collatz steps of its number, and adds 9 + 6 + 3."""
    with module.kernel("steps", {"data": "u64"}, maxntid=32) as [data]:
        at = address(ptx("mad.wide.u32")(sreg("tid.x"), 4, data))
        n, count = ptx("ld.global.u32")(at), ptx("mov.u32")(0)
        with loop() as labels:
            ptx("bra")(labels.end, when=~ptx("setp.gt.u32")(n, 1))
            with if_(ptx("setp.eq.u32")(ptx("and.b32")(n, 1), 0)) as branch:
                ptx("shr.u32")(n, 1, out=n)
                branch.else_()
                ptx("mad.lo.u32")(n, 3, 1, out=n)
            ptx("add.u32")(count, 1, out=count)
        with for_range(9, 0, -3) as i:
            ptx("add.u32")(count, i, out=count)
        ptx("st.global.u32")(at, count)

    for form in everywhere(module):
        numbers = np.array([1, 6, 7, 27], np.uint32)
        form.launch("steps", numbers, block=4)
        assert (numbers - 18).tolist() == [0, 8, 16, 111]
    subprocess.run(
        [ptxas, "-arch=sm_100a", "-", "-o", "/dev/null"], input=module.to_ptx().encode(), check=True
    )


def test_calls_tables_and_variables(module):
    table = module.variable("const", "u32", "table", shape=[2], init=[10, 20])
    double = module.func("double", {"x": "u32"}, results={"y": "u32"}, body=False)
    with module.kernel("k", {"out": "u64"}) as [out]:
        index = sreg("tid.x")
        first, second, end = Label(), Label("second"), Label()
        x = reg("u32", "x")
        ptx("brx.idx")(index, targets([first, second]))
        first.place()
        ptx("ld.const.u32")(address(table), out=x)
        ptx("bra")(end)
        second.place()
        ptx("ld.const.u32")(address(table, 4), out=x)
        end.place()
        scratch = variable("local", "u32", "scratch")
        ptx("st.local.u32")(address(scratch), ptx("call")(double, [x]))
        doubled = ptx("ld.local.u32")(address(scratch))
        ptx("st.global.u32")(address(ptx("mad.wide.u32")(index, 4, out)), doubled)
    with module.func("double", {"x": "u32"}, results={"y": "u32"}) as [y, x]:
        ptx("add.u32")(x, x, out=y)

    for form in everywhere(module):
        out = np.zeros(2, np.uint32)
        form.launch("k", out, block=2)
        assert out.tolist() == [20, 40]


def test_composite_ops(module):
    with module.kernel("k", {"limbs": "u64", "flags": "u64"}) as [limbs, flags]:
        indices = [ptx("mov.u64")(i) for i in range(12)]
        a0, a1, b0, b1 = (composite.load_element("u64", limbs, i) for i in indices[:4])
        total, carry = composite.add_with_carry([a0, a1], [b0, b1])
        difference, _ = composite.sub_with_borrow([a0, a1], [b0, b1], carry)
        product = composite.mul_wide([a0, a1], [b0, b1])
        for value, index in zip(total + difference + product, indices[4:], strict=True):
            composite.store_element(value, limbs, index)
        composite.store_at_global_index(composite.pred_to_int(carry), flags, stored="u8")
        [last] = composite.masked_load("global.v4.u64", limbs, [0, 0, 0, 1])
        composite.store_element(last, limbs, composite.global_index("y"))
    assert "ptx.mul_wide" in module.to_mlir()

    a, b = 3**80, 7**45 + 2**127
    for form in everywhere(module):
        data = np.frombuffer(bytearray((a + (b << 128)).to_bytes(96, "little")), np.uint64)
        carries = np.zeros(1, np.uint8)
        form.launch("k", data, carries)
        parts = [int.from_bytes(p.tobytes(), "little") for p in np.split(data, [1, 4, 6, 8])]
        assert [parts[0], *parts[2:]] == [b >> 64, (a + b) % 2**128, (a - b - 1) % 2**128, a * b]
        assert carries[0] == 1


def test_descriptors(module):
    with module.kernel("k", {"out": "u64", "start": "u32"}) as [out, start]:
        tile = variable("shared", "b8", "tile", shape=[256], align=256)
        own = ptx("bfe.u64")(ptx("mov.u64")(tile), 4, 14)
        named = composite.wgmma_descriptor(tile, stride_offset=256, swizzle=32, base_offset=2)
        product = composite.tcgen05_instruction_descriptor(
            "f16", m=128, n=128, d_type="f32", a_type="f16", b_type="f16", transpose_b=True
        )
        descriptors = [
            ptx("sub.u64")(named, own),
            composite.tcgen05_descriptor(start, stride_offset=128, leading_offset=2048),
            composite.tcgen05_descriptor(
                start, stride_offset=1024, leading_address=start, swizzle=128
            ),
            ptx("cvt.u64.u32")(product),
        ]
        for index, descriptor in enumerate(descriptors):
            ptx("st.global.u64")(address(out, 8 * index), descriptor)

    for form in everywhere(module):
        words = np.zeros(4, np.uint64)
        form.launch("k", words, 0x400)
        assert words.tolist() == [0xC004001000010000, 0x400800800040, 0x4010404000400040, 0x8210010]


WRONG_CALLS = {
    "did you mean 'fma'": lambda p, x: ptx("fmaa.rn.f32")(x, x, x),
    "needs one of: .rn": lambda p, x: ptx("fma.f32")(x, x, x),
    "takes 3 operands": lambda p, x: ptx("add.f32")(x, x, x),
    "operand 'b'": lambda p, x: ptx("st.global.f32")(address(p), 1),
    "operand 'd'": lambda p, x: ptx("add.f32")(x, x, out=p),
    "needs .*sm_90a": lambda p, x: ptx("wgmma.fence.sync.aligned")(),
    "must be a predicate": lambda p, x: ptx("ret")(when=x),
    "cannot be a modifier": lambda p, x: ptx("ret.uni; trap")(),
    "cannot be a source": lambda p, x: ptx("neg.f32")("f32"),
    "cannot be nested": lambda p, x: ptx("st.v2.f32")(address(p), [[x], x]),
    "unknown special register": lambda p, x: sreg("nothing"),
    "unknown type": lambda p, x: reg("f33"),
    "not a PTX identifier": lambda p, x: reg("f32", "a; trap"),
    "no '\"'": lambda p, x: mlir_ptx.pragma('a"; trap; //'),
    "power of two": lambda p, x: variable("shared", "b8", "s", align=3),
    "at most 1048576": lambda p, x: mlir_ptx.regs("b32", "r", 2**40),
    "limb": lambda p, x: composite.add_with_carry([p], [x]),
    "'swizzle' must be": lambda p, x: composite.wgmma_descriptor(p, stride_offset=16, swizzle=8),
    "axis": lambda p, x: composite.global_index("w"),
}


@pytest.mark.parametrize("message", WRONG_CALLS)
def test_a_wrong_call_raises_at_its_line_and_adds_nothing(module, message):
    with module.kernel("k", {"p": "u64", "x": "f32"}) as parameters:
        before = module.to_mlir()
        with pytest.raises(mlir_ptx.VerificationError, match=message) as caught:
            WRONG_CALLS[message](*parameters)
    assert caught.value.file == __file__
    assert caught.value.line == WRONG_CALLS[message].__code__.co_firstlineno
    assert module.to_mlir() == before


def test_wrong_declarations_add_nothing(module):
    module.func("f", {"x": "u32"}, body=False)
    module.variable("global", "u32", "v", linkage="extern")
    before = module.to_ptx()
    for message, declare in {
        "conflict": lambda: module.func("f", {"x": "u64"}),
        "types differ": lambda: module.variable("global", "u64", "v", linkage="visible"),
        "already declared": lambda: module.kernel("v"),
        "unknown directive": lambda: module.kernel("k", fast=True),
        "cannot point": lambda: module.kernel("k", [param("u64", "p", ptr="f32")]),
        "initializer": lambda: module.variable("shared", "u32", "s", init=1),
        "sm_90": lambda: mlir_ptx.Module("7.0", "sm_90"),
    }.items():
        with pytest.raises(mlir_ptx.VerificationError, match=message):
            declare()
        assert module.to_ptx() == before


def test_operands_stay_in_their_function(module):
    with module.kernel("a", {"x": "f32"}) as [x]:
        label = Label()
        label.place()
    with module.kernel("b"):
        for wrong in (lambda: ptx("neg.f32")(x), lambda: ptx("bra")(label), label.place):
            with pytest.raises(mlir_ptx.VerificationError, match="another function"):
                wrong()
    with (
        mlir_ptx.Module("8.0", "sm_80").kernel("c"),
        pytest.raises(mlir_ptx.VerificationError, match="another module"),
    ):
        ptx("neg.f32")(x)


def test_misuse(module, next_line):
    with pytest.raises(mlir_ptx.Error, match="no place to build"):
        ptx("ret")()
    with pytest.raises(mlir_ptx.VerificationError, match="never placed") as caught:  # noqa: SIM117
        with module.kernel("k", {"x": "u32"}) as [x]:
            with pytest.raises(TypeError, match="if_"):
                bool(ptx("setp.eq.u32")(x, 0))
            with pytest.raises(TypeError, match="cannot be an operand"):
                ptx("neg.s32")(None)
            with pytest.raises(OverflowError):
                ptx("neg.s32")(2**64)
            placed = Label()
            placed.place()
            with pytest.raises(mlir_ptx.VerificationError, match="already placed"):
                placed.place()
            line = next_line()
            ptx("bra")(Label())
    assert caught.value.line == line
    with pytest.raises(mlir_ptx.VerificationError):
        module.to_ptx()
    module.function("k").erase()
    assert ".entry" not in module.to_ptx()


def test_lines_are_right_in_a_long_program(module):
    with module.kernel("k"):
        exec("\n\n".join(['ptx("mov.u32")(1)'] * 1000))
    assert [i.line for i in module.functions[0].instructions] == list(range(1, 2000, 2))
