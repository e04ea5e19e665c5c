# RUN: %pytest %s

import gc

import mlir_ptx
import numpy as np
import pytest
from mlir_ptx import StaleHandleError, address, if_, ptx


def find(module, mnemonic):
    [found] = [i for f in module.functions for i in f.instructions if i.mnemonic == mnemonic]
    return found


def run(saxpy, n=3):
    x, y = np.full(4, 2, np.float32), np.ones(4, np.float32)
    saxpy.launch("saxpy", n, 5.0, x, y, block=4)
    return y.tolist()


def test_walking(saxpy):
    [kernel] = saxpy.functions
    assert (kernel.name, kernel.is_kernel, len(kernel.instructions)) == ("saxpy", True, 20)
    assert [p.type for p in kernel.parameters] == ["u32", "f32", "u64", "u64"]
    store, fma = find(saxpy, "st"), find(saxpy, "fma")
    assert (store.spelling, store.line) == ("st.global.f32", 47)
    assert store.writes_memory and not store.reads_memory and not fma.writes_memory
    assert [source.kind for source in store.sources] == ["address", "value"]
    assert store.sources[1:] == fma.destinations
    assert [find(saxpy, "bra").guard] == find(saxpy, "setp").destinations


def test_an_edit_changes_only_its_line(saxpy, saxpy_text):
    assert find(saxpy, "fma").replace("fma.rz.f32").spelling == "fma.rz.f32"
    assert saxpy.to_ptx() == saxpy_text.replace("fma.rn", "fma.rz")
    find(saxpy, "fma").erase()
    assert saxpy.to_ptx() == saxpy_text.replace("\tfma.rn.f32 \t%f4, %f2, %f1, %f3;\n", "")


@pytest.mark.parametrize("pipeline", ["", "ptx-to-ssa"])
def test_editing_either_form(saxpy, pipeline):
    saxpy.run(pipeline)
    fma = find(saxpy, "fma")
    fma.replace("mul.f32", *fma.sources[:2])
    assert run(saxpy) == [10, 10, 10, 1]

    store = find(saxpy, "st")
    with store.after(), if_(ptx("setp.eq.u32")(mlir_ptx.sreg("tid.x"), 1)):
        at, value = store.sources
        ptx("st.global.f32")(at, ptx("neg.f32")(value))
    assert run(saxpy) == [10, -10, 10, 1]

    with store.after(), mlir_ptx.for_range(0, 3):
        ptx("red.global.add.f32")(at, 1.0)
    next(i for i in saxpy.functions[0].instructions if i.mnemonic == "bra").erase()
    assert run(saxpy, n=0) == [13, -10, 13, 13]


@pytest.mark.parametrize("pipeline", ["", "ptx-to-ssa"])
def test_every_instruction_can_replace_itself(root, pipeline):
    paths = sorted((root / "test" / "Target" / "PTX" / "Inputs" / "corners").glob("*.ptx"))
    assert len(paths) > 20
    for path in paths:
        module = mlir_ptx.parse(path.read_bytes())
        module.run(pipeline)
        functions = module.functions
        before = [i.spelling for function in functions for i in function.instructions]
        for function in functions:
            for instruction in function.instructions:
                instruction.replace(instruction.spelling)
        assert [i.spelling for function in functions for i in function.instructions] == before
        if not pipeline:
            original = mlir_ptx.parse(path.read_bytes())
            assert module.to_ptx(keep_layout=False) == original.to_ptx(keep_layout=False), path
        module.verify()


def test_instrumenting_stores(saxpy):
    count = saxpy.variable("global", "u32", "count")
    with find(saxpy, "st").before():
        ptx("red.global.add.u32")(address(count), 1)
    text = mlir_ptx.parse(saxpy.to_ptx()).to_ptx()
    assert "red.global.add.u32 [count], 1;\n\tst.global" in text
    with pytest.raises(mlir_ptx.VerificationError, match="used here"):
        count.erase()
    find(saxpy, "red").erase()
    count.erase()
    assert saxpy.variables == []


def test_a_used_result_needs_a_replacement(saxpy):
    saxpy.run("ptx-to-ssa")
    fma = find(saxpy, "fma")
    for wrong in [(), fma.results, find(saxpy, "mad").results]:
        with pytest.raises(mlir_ptx.VerificationError, match="replace it"):
            fma.erase(*wrong)
    with pytest.raises(mlir_ptx.VerificationError):
        fma.replace("mad.lo.s32")
    with fma.after(), pytest.raises(mlir_ptx.VerificationError, match="must be a register"):
        ptx("neg.f32")(fma.sources[0], out=fma.results[0])
    fma.erase(fma.sources[0])
    assert run(saxpy) == [2, 2, 2, 1]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda module: find(module, "fma").erase(),
        lambda module: module.functions[0].erase(),
        lambda module: module.run("cse"),
    ],
)
def test_stale_handles_raise(saxpy, spoil):
    saxpy.run("ptx-to-ssa")
    store = find(saxpy, "st")
    store.erase()
    fma = find(saxpy, "fma")
    [result] = fma.results
    with fma.before():
        spoil(saxpy)
        with pytest.raises(StaleHandleError):
            ptx("exit")()
    for use in (lambda: fma.spelling, fma.erase, fma.before, lambda: result.type, store.after):
        with pytest.raises(StaleHandleError):
            use()


def test_new_ops_do_not_revive_a_handle(saxpy):
    fma, store = find(saxpy, "fma"), find(saxpy, "st")
    sources, [out] = fma.sources, fma.destinations
    fma.erase()
    with store.before():
        ptx("fma.rn.f32")(*sources, out=out)
    assert find(saxpy, "fma") != fma
    with pytest.raises(StaleHandleError):
        fma.erase()


def test_a_function_goes_by_name(saxpy):
    [kernel] = saxpy.functions
    saxpy.run("ptx-to-ssa")
    assert kernel.instructions
    kernel.erase()
    with pytest.raises(StaleHandleError):
        _ = kernel.instructions
    with pytest.raises(KeyError):
        saxpy.function("saxpy")


def test_a_handle_keeps_its_module(saxpy_text):
    store = find(mlir_ptx.parse(saxpy_text), "st")
    gc.collect()
    assert store.sources[1].type == "f32"
