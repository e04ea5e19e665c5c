"""Compares the C++ names in the instruction reference with the generated headers."""

import re
import sys
from pathlib import Path

reference, headers = map(Path, sys.argv[1:])
classes = "".join(
    (headers / f"Dialect/PTX/IR/{name}.h.inc").read_text() for name in ["InstructionOps", "PTXOps"]
)
accessors = (headers / "ISA/OperandAccessors.h.inc").read_text()
generated = {
    name: set(re.findall(r"InstructionOperand (get\w+)", body))
    for name, body in re.findall(r"NamedOperands<(\w+), Base>(.*?)\n};", accessors, flags=re.S)
}

documented = {}
for page in reference.glob("*.md"):
    for name, rest in re.findall(r"^C\+\+: `(\w+)`(.*)", page.read_text(), flags=re.M):
        assert f"class {name};" in classes, name
        if getters := set(re.findall(r"get\w+", rest)):
            documented[name] = getters
assert documented["FmaOp"] == {"getD", "getA", "getB", "getC"}
assert documented == generated
