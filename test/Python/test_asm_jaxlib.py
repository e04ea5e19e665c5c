# REQUIRES: jaxlib
# RUN: %pytest %s

import warnings

import mlir_ptx
import pytest
from mlir_ptx import asm

np = pytest.importorskip("numpy")
ir = pytest.importorskip("jaxlib.mlir.ir")
_jax_mlir_ext = pytest.importorskip("jaxlib.mlir._mlir_libs._jax_mlir_ext")

KERNEL = """
llvm.func @kernel(%data: !llvm.ptr<1>) attributes {nvvm.kernel} { llvm.return }
"""


@pytest.fixture
def kernel():
    """A module of JAX's own MLIR, and its kernel's parameter; new ops go into that kernel."""
    registry = ir.DialectRegistry()
    _jax_mlir_ext.register_dialects(registry)
    with ir.Context() as context, ir.Location.unknown():
        context.append_dialect_registry(registry)
        context.load_all_available_dialects()
        context.allow_unregistered_dialects = True
        module = ir.Module.parse(KERNEL)
        block = module.body.operations[0].regions[0].blocks[0]
        with ir.InsertionPoint.at_block_begin(block):
            yield module, block.arguments[0]


@pytest.mark.filterwarnings("ignore::mlir_ptx.PTXWarning")
@pytest.mark.parametrize("add", [asm.add_inline_asm, asm.add_op])
def test_a_kernel_built_in_jaxlib_runs(kernel, add):
    module, data = kernel
    i1, i32, i64 = map(ir.IntegerType.get_signless, (1, 32, 64))
    [lane] = add(ir, "mov.u32", i32, "%tid.x")
    [at] = add(ir, "mad.wide.u32", i64, lane, 8, data)
    low, high = add(ir, "ld.global.v2.u32", [i32, i32], asm.Address(at))
    above, valid = add(ir, "shfl.sync.up.b32", asm.Pair(i32, i1), low, 1, 0, -1)
    [high] = add(ir, "add.u32", high, above, 100, guard=valid)
    add(ir, "st.global.u32", asm.Address(at, 4), high)
    assert module.operation.verify()

    values = np.arange(64, dtype=np.uint32)
    expected = values.copy()
    expected[3::2] = values[:-2:2] + 100
    compiled = mlir_ptx.parse(mlir_ptx.parse_mlir(str(module)).compile("nvptx"))
    compiled.launch("kernel", values, block=32)
    assert list(values) == list(expected)


def test_an_error_names_the_calling_line(kernel, next_line):
    module, data = kernel
    before = str(module)
    with pytest.raises(mlir_ptx.VerificationError, match="shared address") as caught:
        line = next_line()
        asm.add_inline_asm(ir, "st.shared.u32", asm.Address(data), 1)
    assert (caught.value.file, caught.value.line) == (__file__, line)
    with pytest.raises(mlir_ptx.VerificationError, match="only a type is given"):
        asm.add_op(ir, "not.b32", ir.F32Type.get(), ir.F32Type.get())
    assert str(module) == before


def test_convergence_is_set_or_its_loss_is_named(kernel):
    module, _ = kernel
    assert asm._has_property(ir, "is_align_stack") and not asm._has_property(ir, "unheard_of")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        asm.add_inline_asm(ir, "bar.sync", 0)
    attributes = module.body.operations[0].regions[0].blocks[0].operations[0].attributes
    if asm._has_property(ir, "convergent"):
        assert "convergent" in attributes and not caught
    else:
        assert "convergent" not in attributes
        assert "both arms" in str(caught[0].message) and caught[0].filename == __file__
