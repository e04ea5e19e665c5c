# RUN: %pytest %s

import subprocess
import sys

import mlir_ptx
import pytest
from mlir_ptx import asm


def test_findings_are_data():
    template = "/* é */ ld.acquire.gpu.u32 $0, [$1];"
    findings = asm.check(template, "=r,l")
    assert [(one.severity, one.kind) for one in findings] == [
        ("warning", "side-effects"),
        ("warning", "memory"),
    ]
    assert template[findings[0].span] == "ld.acquire.gpu.u32"
    assert asm.check(template, "=r,l", has_side_effects=True) == []


def test_types_constants_and_targets_count():
    def kinds(**given):
        copy = "cp.async.ca.shared.global [$0], [$1], $2;"
        return [one.kind for one in asm.check(copy, "r,l,n", has_side_effects=True, **given)]

    assert kinds() == kinds(results=[], operands=["i32", "!llvm.ptr<1>", 8]) == []
    assert kinds(operands=["i32", "i64", 12]) == kinds(target="sm_75") == ["text"]
    assert kinds(operands=["i64", "i64", 8]) == kinds(results=["i32"]) == ["operand"]
    for request in ({"target": "sm_7"}, {"operands": ["int"]}, {"memory": "all"}):
        with pytest.raises(mlir_ptx.VerificationError):
            kinds(**request)


@pytest.mark.parametrize(
    ("spelling", "operands", "guard", "expected"),
    [
        ("add.f16x2", "vector<2xf16>, i32, i32", "", ("=r,r,r", False, False, [0], [1, 2])),
        ("shfl.sync.up.b32", "f32|i1, f32, 1, 0, -1", "", ("=f,=b,f", True, True, [0, 1], [2])),
        (
            "ld.shared.u8",
            "i8, [!llvm.ptr<3>+1]",
            "!i1",
            ("=h,0,l,b,~{memory}", True, False, [0], [0, 1, 2]),
        ),
        ("cvt.rn.satfinite.e2m1x2.f32", "i8, f32, 1.5", "", ("=h,f", False, False, [0], [1])),
    ],
)
def test_a_lowered_instruction_passes_the_checker(spelling, operands, guard, expected):
    one = asm.lower(spelling, operands, guard=guard)
    assert spelling in one.template
    assert (
        one.constraints,
        one.has_side_effects,
        one.convergent,
        one.results,
        one.inputs,
    ) == expected
    effects = {name: getattr(one, name) for name in ("has_side_effects", "convergent", "memory")}
    assert asm.check(one.template, one.constraints, **effects) == []


@pytest.mark.parametrize(
    ("spelling", "operands", "why"),
    [
        ("add.u32", "i32, f32, 1", "f32"),
        ("ld.shared.u32", "i32, [!llvm.ptr<1>]", "shared address"),
        ("addc.u32", "i32, i32, i32", "carry"),
        ("trap; trap", "", "one instruction"),
        ("ret", "", "one instruction"),
        ("not.b32", "i32, $0", "not declared"),
    ],
)
def test_what_is_no_single_instruction_is_refused(spelling, operands, why):
    with pytest.raises(mlir_ptx.VerificationError, match=why):
        asm.lower(spelling, operands)


def test_the_counting_script(root, tmp_path):
    (tmp_path / "front_end.py").write_text(
        "raise SystemExit\n"
        'llvm.inline_asm(i32, [], "mov.u32 $0, " + "%clock;", "=r")\n'
        'llvm.inline_asm(None, [], asm_string="trap;", constraints="", has_side_effects=True)\n'
        'llvm.inline_asm(None, [], "trap", "")\n'
        'llvm.inline_asm(None, [], f"bar.sync {number};", "")\n'
    )
    script = [sys.executable, root / "utils" / "count_inline_asm.py", tmp_path]
    assert subprocess.check_output(script, text=True).endswith(
        ": calls 4, checked 3, invalid 1, raised 2, weak 1, with side-effects 1, with text 1\n"
    )
