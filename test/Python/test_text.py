# RUN: %pytest %s

import shutil
import xml.etree.ElementTree as ET

import mlir_ptx
import pytest
from mlir_ptx import Label, address, address_of, brackets, f32, ptx, reg, special

HEADER = ".version 8.8\n.target sm_90a\n.address_size 64\n"
needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="there is no Graphviz")


def test_handles(saxpy):
    kernel = saxpy.function("saxpy")
    entry, body, end = kernel.blocks
    assert str(entry.instructions[-1]) == "@%p1 bra $L__BB0_2;"
    assert repr(body.instructions[-1].sources) == "[[%rd7], %f4]"
    assert (str(end), repr([entry, end])) == ("$L__BB0_2:\n\tret;", "[<block 0>, $L__BB0_2]")
    assert repr([kernel, kernel.parameters[0]]) == "[saxpy, saxpy_param_0]"
    assert str(kernel).startswith(".visible .entry saxpy(")


def test_the_parts_print_what_export_writes(root):
    files = sorted((root / "test/Target/PTX/Inputs/corners").glob("*.ptx"))
    assert files
    for file in files:
        module = mlir_ptx.parse(file.read_bytes())
        text = module.to_ptx(keep_layout=False)
        assert all(variable.declaration in text for variable in module.variables), file
        for function in module.functions:
            assert not function.blocks or str(function) in text, file
            for i in function.instructions:
                guard = "" if i.guard is None else f"@{i.guard} "
                operands = ", ".join(map(str, i.destinations + i.sources))
                assert f"{guard}{i.spelling} {operands}".rstrip() + ";" == str(i), file
                assert str(i) in str(i.block), file


def test_printing_while_building(module):
    table, function = module.variable("global", "u32", "table", shape=[4]), module.func("f")
    with module.kernel("k") as []:
        first, second, later = reg("u32", "x"), reg("u32", "x"), Label("later")
        ptx("add.u32")(second, 1, out=first)
        ptx("bra")(later)
        assert str(later) == "later" and "bra " in str(module.function("k"))
        later.place()
    assert first.name != second.name
    assert f"add.u32 {first}, {second}, 1;" in module.to_ptx()
    operands = [address(table, 4), brackets(address(table), [1, 2]), f32(1), special("tid.x")]
    assert repr(operands) == "[[table+4], [table, {1, 2}], 0f3F800000, %tid.x]"
    assert str(address_of(table, 8, generic=True, mask=255)) == "0xff(generic(table)+8)"
    assert str(function + 0) == "f+0"


def test_a_stale_handle_has_a_repr(saxpy):
    kernel = saxpy.function("saxpy")
    handles = [kernel.instructions[0], kernel.registers[0], kernel.blocks[0]]
    saxpy.run("cse")
    assert repr(handles) == "[<stale Instruction>, <stale Value>, <stale Block>]"
    with pytest.raises(mlir_ptx.StaleHandleError):
        str(handles[0])


def test_value_form():
    module = mlir_ptx.parse_mlir(
        """ptx.module version "8.0" target "sm_80" address_size 64 {
          ptx.func @f(%x: i32 {ptx.name = "x"}) -> i32 {
            %five = ptx.constant 5 : i32
            %y = ptx.add "s32" %x, %five : (i32, i32) -> i32
            ptx.bra ^next(%y : i32) : ()
          ^next(%z: i32):
            ptx.ret with %z : (i32)
          }
        }"""
    )
    function = module.function("f")
    add, _, ret = function.instructions
    five, y, [z] = add.sources[1], add.results[0], ret.reads
    assert str(add) == f"add.s32 {y}, x, {five};"
    text = str(function)
    assert f"// {five} = ptx.constant 5 : i32" in text and f"// takes {z}" in text
    assert f"// passes to {ret.block.label}: {y}" in text and f"// with {z}" in text


def drawn_text(graph):
    texts = ET.fromstring(graph._repr_svg_()).iter("{http://www.w3.org/2000/svg}text")
    return [text.text.replace("\xa0", " ").strip() for text in texts]


@needs_dot
def test_a_graph_shows_each_instruction(saxpy):
    kernel = saxpy.function("saxpy")
    assert set(map(str, kernel.instructions)) < set(drawn_text(kernel.graph()))
    assert kernel.graph().to_svg().count('class="edge"') == 3


@needs_dot
def test_text_stays_text_in_a_graph():
    pragmas = [rf'.pragma "{text}";' for text in (r"\N \l \G", "<b>&lt;</b> {|}", "]; x -> y \\")]
    long = '.pragma "' + "x" * 20000 + '";'
    text = HEADER + ".entry _Z1kIiEvRT_() {" + "".join(pragmas) + long + "}"
    drawn = drawn_text(mlir_ptx.parse(text).functions[0].graph())
    assert drawn[:4] == ["void k<int>(int&)", *pragmas] and "".join(drawn[4:]) == long


def test_what_cannot_be_drawn(saxpy, monkeypatch, tmp_path):
    with pytest.raises(mlir_ptx.Error, match="no body"):
        saxpy.func("f", body=False, linkage="extern").graph()
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(mlir_ptx.Error, match="needs Graphviz"):
        saxpy.function("saxpy").graph().to_svg()
