# RUN: %pytest %s

import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import mlir_ptx
import numpy as np
import pytest
from mlir_ptx import isa

HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"


def kernel(body):
    return HEADER + ".entry k() {\n.reg .b32 r;\n" + body + "\n}\n"


def test_text_comes_back_byte_for_byte(saxpy, saxpy_text):
    assert saxpy.to_ptx() == saxpy_text
    assert saxpy.clone().to_ptx() == saxpy_text
    assert mlir_ptx.parse_mlir(saxpy.to_mlir(keep_layout=True)).to_ptx() == saxpy_text
    assert mlir_ptx.parse_mlir(saxpy.to_mlir()).to_ptx() == saxpy.to_ptx(keep_layout=False)
    assert (saxpy.version, saxpy.target) == ("9.0", "sm_80")


def test_a_comment_may_hold_any_bytes():
    data = HEADER.encode() + b"// \xff\xfe caf\xc3\xa9\r\n"
    text = mlir_ptx.parse(data).to_ptx()
    assert text.encode("utf-8", "surrogateescape") == data
    assert mlir_ptx.parse(text).to_ptx() == text


@pytest.mark.parametrize(
    "line, kind, column, message",
    [
        ("mov.b32 r, `;", mlir_ptx.LexicalError, 12, "`"),
        ("mov.b32 r 1;", mlir_ptx.PTXSyntaxError, 11, "expected ';'"),
        ("mov.b32 r, q;", mlir_ptx.VerificationError, 12, "'q' is not declared"),
        ("mov.b64 r, 1;", mlir_ptx.VerificationError, 9, "operand 'd'"),
        ("bra nowhere;", mlir_ptx.VerificationError, 5, "no label"),
    ],
)
def test_errors_have_a_kind_and_a_place(line, kind, column, message):
    with pytest.raises(kind) as caught:
        mlir_ptx.parse(kernel(line), name="k.ptx")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.file, error.line, error.column) == ("k.ptx", 6, column)
        assert message in error.message
        assert str(error).startswith(f"k.ptx:6:{column}: error: ")


def test_errors_in_mlir(saxpy_text):
    for text in ["module { ", saxpy_text, "[" * 100_000]:
        with pytest.raises(mlir_ptx.PTXSyntaxError):
            mlir_ptx.parse_mlir(text)
    with pytest.raises(mlir_ptx.VerificationError, match="<string>:2:.*operand 'd'"):
        mlir_ptx.parse_mlir('func.func @f() {\n%0 = ptx.mov "b32" 1 : () -> i64\nreturn }')


def test_warnings_name_the_callers_line():
    with pytest.warns(mlir_ptx.PTXWarning, match="unknown instruction 'frob'") as caught:
        module = mlir_ptx.parse(kernel("frob r;"), allow_unknown=True)
    assert caught[0].filename == __file__
    assert "frob r;" in module.to_ptx()


def test_passes():
    store = "st.shared.u32 [r], r;"
    module = mlir_ptx.parse(kernel(f"mov.u32 r, %tid.x; {store}\n  mov.u32 r,%tid.x; {store}"))
    module.run("ptx-to-ssa,cse")
    assert "!ptx.reg" not in module.to_mlir()
    assert module.to_ptx().count("%tid.x") == 1
    module.run("builtin.module(ptx-to-registers)")
    assert "!ptx.reg" in module.to_mlir()


def test_a_failing_pipeline_changes_nothing(saxpy, saxpy_text):
    first = saxpy.functions[0].instructions[0]
    for pipeline in ["no-such-pass", "cse(", "ptx-to-ssa,ptx-retarget{target=sm_1}"]:
        with pytest.raises(mlir_ptx.PassError) as caught:
            saxpy.run(pipeline)
        assert not isinstance(caught.value, mlir_ptx.LoweringError)
    assert saxpy.to_ptx() == saxpy_text
    assert first.spelling == "ld.param.u32"


@pytest.fixture
def vector_add(root):
    return mlir_ptx.parse_mlir((root / "examples" / "vector-add.mlir").read_text())


def test_lowering(vector_add):
    assert ".entry" in vector_add.compile("nvptx")
    assert "define ptx_kernel" in vector_add.compile("llvm")
    vector_add.lower()
    assert "llvm.inline_asm" in vector_add.to_mlir()
    with pytest.raises(mlir_ptx.ExportError):
        vector_add.to_ptx()
    with pytest.raises(mlir_ptx.Error, match="lowering removes"):
        vector_add.kernel("k")


def test_lowering_a_whole_module(saxpy):
    compiled = mlir_ptx.parse(saxpy.compile("nvptx"))
    x, y = np.float32([1, 2]), np.float32([10, 20])
    compiled.launch("saxpy", 2, 3.0, x, y, block=2)
    assert y.tolist() == [13, 26]
    [kernel] = saxpy.functions
    saxpy.lower()
    with pytest.raises(mlir_ptx.StaleHandleError):
        _ = kernel.instructions


def test_lowering_errors():
    text = 'func.func @f() {\n%r = ptx.reg "r" : !ptx.reg<b32>\n'
    module = mlir_ptx.parse_mlir(text + 'ptx.mov "b32" %r, 1 : (!ptx.reg<b32>)\nreturn }')
    for action in (module.lower, lambda: module.compile("nvptx")):
        with pytest.raises(mlir_ptx.LoweringError) as caught:
            action()
        assert caught.value.line in (2, 3)


def test_cubin(vector_add, ptxas):
    assert vector_add.compile("cubin", ptxas=ptxas).startswith(b"\x7fELF")
    with pytest.raises(mlir_ptx.LoweringError, match="no-such-flag"):
        vector_add.compile("cubin", ptxas=ptxas, ptxas_args=["--no-such-flag"])


def test_linking():
    user = mlir_ptx.parse(HEADER + ".extern .global .u32 n;\n")
    owner = mlir_ptx.parse(HEADER + ".visible .global .u32 n = 5;\n", name="owner.ptx")
    assert mlir_ptx.link([user, owner]).to_ptx() == owner.to_ptx()
    with pytest.raises(mlir_ptx.LinkError, match="owner.ptx:4:1: .*defined twice"):
        mlir_ptx.link([owner, owner])
    with pytest.raises(mlir_ptx.LinkError):
        mlir_ptx.link([])


def test_tokens(saxpy_text):
    assert "".join(t.leading + t.text for t in mlir_ptx.tokenize(saxpy_text)) == saxpy_text
    assert mlir_ptx.tokenize("\n /**/.reg")[0] == ("dot_word", ".reg", "\n /**/", 2, 6)
    with pytest.raises(mlir_ptx.LexicalError) as caught:
        mlir_ptx.tokenize('a\n "open')
    assert (caught.value.line, caught.value.column) == (2, 2)
    assert [t.kind for t in mlir_ptx.tokenize("`", strict=False)] == ["error", "end"]


def test_questions_about_the_isa():
    assert len(isa.mnemonics()) == 214
    assert "sm_90a" in isa.targets() and "8.0" in isa.versions()
    assert "laneid" in isa.special_registers()
    assert isa.mnemonic_of("mad.lo.cc.u32") == "mad.cc"
    assert "nc" in isa.continuations("ld.global")
    assert "membermask" in isa.describe("redux.sync")
    assert isa.is_available("add.bf16", target="sm_90")
    assert not isa.is_available("add.bf16", target="sm_80")
    assert not isa.is_available("vote.all.pred", version="8.0", target="sm_80")
    for ask in (isa.describe, isa.mnemonic_of, isa.is_available):
        with pytest.raises(mlir_ptx.VerificationError, match="did you mean"):
            ask("fmaa")


def test_threads_take_turns_on_one_module(saxpy):
    outcomes = []

    def work():
        for _ in range(10):
            saxpy.run("ptx-to-ssa,ptx-to-registers")
            outcomes.append("fma.rn.f32" in saxpy.to_ptx())

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert outcomes == [True] * 40


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_can_use_a_module():
    module = mlir_ptx.parse(HEADER + ".entry a() {ret;}\n.entry b() {ret;}\n")
    child = os.fork()
    if child == 0:
        os._exit(module.to_ptx().count("ret;"))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2


def test_the_command(root, saxpy_text):
    main = "import sys, mlir_ptx._command as c; sys.exit(c.ptx_opt())"
    command = [sys.executable, "-c", main, "--import-ptx", "--emit=ptx"]
    done = subprocess.run(command, input=saxpy_text, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, saxpy_text)
    done = subprocess.run(command, input=kernel("frob;"), capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("<stdin>:6:1: error: unknown instruction")


def test_the_package_is_typed():
    folder = Path(mlir_ptx.__path__[0])
    assert (folder / "py.typed").exists()
    assert "def parse_ptx(" in (folder / "_native.pyi").read_text()


def test_compile_picks_a_module():
    module = mlir_ptx.parse_mlir(
        """
        gpu.module @first { gpu.func @one() kernel { gpu.return } }
        gpu.module @second { func.func @two(%x: f32) -> f32 {
          %y = math.exp %x : f32
          return %y : f32
        } }
        """
    )
    assert ".entry one" in module.compile("nvptx", gpu_module="first")
    with pytest.raises(mlir_ptx.LoweringError, match="one module of device code"):
        module.compile("nvptx")
    with pytest.raises(mlir_ptx.LoweringError, match="absent.bc"):
        module.compile("nvptx", gpu_module="second", libdevice="absent.bc")
