# RUN: %pytest %s

import ast
import subprocess
import sys

import mlir_ptx
import numpy as np
import pytest

HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n"


def rebuild(module):
    names = {}
    exec(module.to_python(), names)
    return names["module"]


def assert_rebuilds(text):
    module = mlir_ptx.parse(text)
    assert rebuild(module).to_ptx() == module.to_ptx(keep_layout=False)
    return module.to_python()


def test_the_program_is_readable_and_prints_its_module(saxpy):
    program = saxpy.to_python()
    assert '    ptx("fma.rn.f32")(f[2], f[1], f[3], out=f[4])\n' in program
    assert '    ptx("bra")(L__BB0_2, when=p[1])\n' in program
    assert max(map(len, program.splitlines())) <= 100
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed == saxpy.to_ptx(keep_layout=False)


def test_corners_of_the_language(root, ptxas):
    corners = root / "test" / "Target" / "PTX" / "Inputs" / "corners"
    script = root / "utils" / "check_transpiler.py"
    subprocess.run([sys.executable, script, corners], check=True)


def test_value_form(saxpy):
    saxpy.run("ptx-to-ssa,canonicalize")
    x, y = np.full(2, 2, np.float32), np.ones(2, np.float32)
    rebuild(saxpy).launch("saxpy", 2, 3.0, x, y, block=2)
    assert y.tolist() == [7, 7]


def test_literals_keep_their_bits():
    singles = ["80000000", "7FC00001", "FF800000", "00000001", "15AE43FD", "4B800000", "7F7FFFFF"]
    moves = "".join(f"mov.f32 x, 0f{bits};\n" for bits in singles)
    moves += "mov.f32 x, 0.1; mov.f64 y, 0dFFF8000000000001; mov.b64 y, 0xFFFFFFFFFFFFFFFF;"
    assert_rebuilds(HEADER + f".entry k() {{ .reg .f32 x; .reg .f64 y; {moves} }}")


def test_names_and_strings_stay_text():
    names = [
        "ptx",
        "module",
        "print",
        "__name__",
        "__builtins__",
        "$1",
        "%a",
        "$a",
        "lambda",
        "f32",
    ]
    text = HEADER + "".join(f".global .f32 {name} = 0f3F800000;\n" for name in names)
    strings = ["C:\\new\\", "'''); raise SystemExit, ('''", "{x}\t#, \\x22"]
    text += "".join(f'.file {n + 1} "{string}"\n' for n, string in enumerate(strings))
    uses = "".join(f"ld.f32 with, [{name}];" for name in names)
    text += f'.entry class(.param .u32 None) {{ .reg .f32 with; {uses} reg: .pragma "a, \\"; }}'
    program = assert_rebuilds(text)
    constants = {n.value for n in ast.walk(ast.parse(program)) if isinstance(n, ast.Constant)}
    assert constants >= {*names, *strings}


@pytest.mark.filterwarnings("ignore::mlir_ptx.PTXWarning")
@pytest.mark.parametrize(
    "text, construct",
    [
        (".section .debug_info { .b8 1 }", "the debug section '.debug_info'"),
        (".entry k() { frob; }", "the unknown instruction 'frob'"),
        (".entry k() { .reg .b32 r<2000000>; }", "a range of more than"),
        (".entry k() " + "{" * 20 + "}" * 20, "braces nested"),
    ],
)
def test_refusals_name_the_construct_and_its_place(text, construct):
    module = mlir_ptx.parse(HEADER + ".entry first() { ret; }\n" + text, allow_unknown=True)
    with pytest.raises(mlir_ptx.TranspileError, match=construct) as caught:
        module.to_python()
    assert (caught.value.file, caught.value.line) == ("<string>", 5)
