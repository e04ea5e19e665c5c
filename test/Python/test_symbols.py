# RUN: %pytest %s

import runpy

import mlir_ptx
import numpy as np
import pytest
from mlir_ptx import VerificationError, address, address_of, param, ptx

TEXT = """.version 8.0\n.target sm_80\n.address_size 64
.global .u32 used; .global .u32 unused;
.func helper() { red.global.add.u32 [used], 1; }
.func spare();
.entry k();
.entry k() { call helper; } // kept
.entry other() { red.global.add.u32 [unused], 1; }
.func spare() {}
"""


def test_extract():
    module = mlir_ptx.parse(TEXT)
    part = module.extract("k")
    assert repr(part.variables + part.functions) == "[used, helper, k]"
    assert "// kept" in part.to_ptx() and module.to_ptx() == TEXT
    with pytest.raises(KeyError):
        part.function("other")
    with pytest.raises(mlir_ptx.PassError, match="no kernel or function 'used'"):
        module.extract("used")


@pytest.mark.parametrize("passes", ["", "ptx-to-ssa"])
def test_adding_a_parameter(passes):
    module = mlir_ptx.parse(TEXT)
    module.run(passes)
    kernel = module.function("k")
    out = kernel.add_parameter(param("u64", "out", ptr="global"))
    assert kernel.parameters == [out]
    with kernel.instructions[0].before():
        ptx("st.global.u32")(address(ptx("ld.param.u64")(address(out))), 7)
    module.function("spare").add_parameter(param("f32", "x", space="reg"))
    result = np.zeros(1, np.uint32)
    mlir_ptx.parse(module.to_ptx()).launch("k", result)
    assert result[0] == 7


@pytest.mark.parametrize(
    ("name", "parameter", "why"),
    [
        ("helper", param("u32", "x"), "used here"),
        ("k", param("u32", "x", space="reg"), "param"),
        ("k", param("u32", "not a name"), "identifier"),
    ],
)
def test_a_refused_parameter_changes_nothing(name, parameter, why):
    module = mlir_ptx.parse(TEXT)
    with pytest.raises(VerificationError, match=why):
        module.function(name).add_parameter(parameter)
    assert module.to_ptx() == TEXT


def test_lookups_follow_every_change(module):
    module.func("f", {"x": "u32"}, body=False)
    with pytest.raises(VerificationError, match="conflict"):
        module.func("f", {"x": "f64"})
    assert module.function("f").blocks == []
    module.func("f", {"x": "u32"})
    assert len(module.function("f").blocks) == 1
    module.function("f").erase()
    with pytest.raises(VerificationError):
        module.variable("global", "u64", "f", init=address_of("missing"))
    assert module.variable("global", "u64", "f", init=address_of("f")).size == 8
    with pytest.raises(KeyError):
        module.function("f")
    with pytest.raises(VerificationError, match="already declared"):
        module.kernel("f")
    module.run("symbol-dce")
    assert module.kernel("k") == module.function("k")
    module.verify()


def test_the_benchmark_runs(root, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["", "100"])
    runpy.run_path(root / "benchmarks/symbols.py")
    assert "\n| 100 | " in capsys.readouterr().out


def test_counting_stores(root, capsys):
    runpy.run_path(root / "examples/count_stores.py")
    assert capsys.readouterr().out == (
        "counting st.global.f32 [%rd7], %f4;\n100 stores; y[0] is 3.0\n"
    )


def test_register_pressure(root, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["", str(root / "examples/smooth.ptx")])
    runpy.run_path(root / "examples/register_pressure.py")
    assert capsys.readouterr().out.splitlines() == [
        "smooth(float const*, float*, int): at most 9",
        *(f"  smooth.cu:{n}: {peak}" for n, peak in {3: 9, 6: 5, 7: 8, 8: 7, 9: 8, 10: 0}.items()),
    ]
