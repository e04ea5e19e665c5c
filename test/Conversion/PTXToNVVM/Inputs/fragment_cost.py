"""Checks that vectors cost no more instructions or registers than their spelled-out form."""

import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

GLOBAL = "!ptx.addr<global>"
WGMMA = 'ptx.wgmma.mma_async "sync.aligned.m64n{}"'
MMA = 'ptx.mma "sync.aligned.{}"'


@dataclass
class Kind:
    """A vector type, and the registers that it stands for."""

    vector: str
    count: int
    register: str


@dataclass
class Group:
    """One vector, or one value for each register."""

    kind: Kind
    names: list[str]
    types: list[str]


class Kernel:
    """Writes the same ops in either form. Fragments come from %in and go to %out."""

    def __init__(self, spelled: bool, structured: bool) -> None:
        self.spelled, self.structured = spelled, structured
        self.lines: list[str] = []
        self.numbers = iter(range(1 << 20))
        self.offsets = iter(range(0, 1 << 20, 256))

    def name(self) -> str:
        return f"%v{next(self.numbers)}"

    def fresh(self, kind: Kind) -> Group:
        types = [kind.register] * kind.count if self.spelled else [kind.vector]
        return Group(kind, [self.name() for _ in types], types)

    def address(self, base: str) -> str:
        at = self.name()
        self.lines.append(f"{at} = ptx.address {base} + {next(self.offsets)} : i64 -> {GLOBAL}")
        return at

    def load(self, kind: Kind) -> Group:
        parts = [self.name() for _ in range(kind.count)]
        for part in parts:
            at = self.address("%in")
            self.lines.append(f'{part} = ptx.ld "global.b32" {at} : ({GLOBAL}) -> {kind.register}')
        if self.spelled:
            return Group(kind, parts, [kind.register] * kind.count)
        whole = self.fresh(kind)
        self.lines.append(
            f"{whole.names[0]} = ptx.pack {', '.join(parts)} : {kind.register} -> {kind.vector}"
        )
        return whole

    def store(self, group: Group) -> None:
        kind, parts = group.kind, group.names
        if not self.spelled:
            parts = [self.name() for _ in range(kind.count)]
            self.lines.append(
                f"{', '.join(parts)} = ptx.unpack {group.names[0]}"
                f" : {kind.vector} -> {kind.register}"
            )
        for part in parts:
            at = self.address("%out")
            self.lines.append(f'ptx.st "global.b32" {at}, {part} : ({GLOBAL}, {kind.register})')

    def zeros(self, kind: Kind) -> Group:
        group = self.fresh(kind)
        for name, type in zip(group.names, group.types, strict=True):
            zero = "dense<0.0>" if "vector" in type else "0.0"
            self.lines.append(f"{name} = ptx.constant {zero} : {type}")
        return group

    def op(self, text: str, *operands: Group | str, gives: Kind | None = None) -> Group:
        """In `text`, a `$` is the next group. A string is the type of an operand in the text."""
        types = []
        for operand in operands:
            if isinstance(operand, str):
                types.append(operand)
                continue
            names = ", ".join(operand.names)
            is_bare = not self.spelled or re.search(" (with|else) ", text.split("$")[0])
            text = text.replace("$", names if is_bare else f"{{{names}}}", 1)
            types += operand.types
        result = self.fresh(gives) if gives else Group(Kind("", 0, ""), [], [])
        head = f"{', '.join(result.names)} = " if gives else ""
        self.lines.append(f"{head}{text} : ({', '.join(types)}) -> ({', '.join(result.types)})")
        return result

    def loop(self, start: Group, body: Callable[[Group], Group]) -> Group:
        carried, types = self.fresh(start.kind), ", ".join(start.types)
        if self.structured:
            result = self.fresh(start.kind)
            pairs = ", ".join(map("{} = {}".format, carried.names, start.names))
            self.lines.append(
                f"{', '.join(result.names)} = scf.for %i = %zero to %n step %one"
                f" iter_args({pairs}) -> ({types}) : i32 {{"
            )
            last = body(carried)
            self.lines.append(f"scf.yield {', '.join(last.names)} : {types} }}")
            return result
        arguments = ", ".join(map("{}: {}".format, carried.names, carried.types))
        self.lines.append(f"ptx.fallthrough ^loop(%zero, {', '.join(start.names)} : i32, {types})")
        self.lines.append(f"^loop(%i: i32, {arguments}):")
        last = body(carried)
        self.lines += [
            '%next = ptx.add "s32" %i, 1 : (i32) -> i32',
            '%more = ptx.setp "lt.s32" %next, %n : (i32, i32) -> i1',
            f"ptx.bra ^loop(%next, {', '.join(last.names)} : i32, {types})"
            " if %more else ^done : (i1)",
            "^done:",
        ]
        return last


def wgmma_loop(k: Kernel, sums: Kind, shape: str, pending: int, a: Kind | None = None) -> None:
    def step(carried: Group) -> Group:
        left = k.load(a) if a else "i64"
        ready = k.op('ptx.wgmma.fence "sync.aligned" with $', carried, gives=sums)
        rest = " $, $, %d, 1, 1, 1, 0" if a else " $, %d, %d, 1, 1, 1, 0, 0"
        started = k.op(WGMMA.format(shape) + rest, ready, left, "i64", gives=sums)
        k.op('ptx.wgmma.commit_group "sync.aligned"')
        return k.op(f'ptx.wgmma.wait_group "sync.aligned" {pending} with $', started, gives=sums)

    last = k.loop(k.zeros(sums), step)
    k.store(k.op('ptx.wgmma.wait_group "sync.aligned" 0 with $', last, gives=sums))


def mma_loop(k: Kernel, shape: str, a: Kind, b: Kind, sums: Kind) -> None:
    def step(carried: Group) -> Group:
        k.lines.append("%row = ptx.address %i : i32 -> !ptx.addr<shared>")
        load = 'ptx.ldmatrix "sync.aligned.m8n8.x{}.shared.b16" %row'
        left = k.op(load.format(a.count), "!ptx.addr<shared>", gives=a)
        right = k.op(load.format(b.count), "!ptx.addr<shared>", gives=b)
        return k.op(MMA.format(shape) + " $, $, $", left, right, carried, gives=sums)

    k.store(k.loop(k.load(sums), step))


def tensor_memory_loop(k: Kernel, kind: Kind) -> None:
    shape = f'"sync.aligned.32x32b.x{kind.count}.b32"'

    def step(carried: Group) -> Group:
        k.lines.append("%at = ptx.address %i : i32 -> !ptx.addr<tmem>")
        k.op(f"ptx.tcgen05.st {shape} %at, $", "!ptx.addr<tmem>", carried)
        k.op('ptx.tcgen05.wait "st.sync.aligned"')
        asked = k.op(f"ptx.tcgen05.ld {shape} %at", "!ptx.addr<tmem>", gives=kind)
        return k.op('ptx.tcgen05.wait "ld.sync.aligned" with $', asked, gives=kind)

    k.store(k.loop(k.load(kind), step))


def guarded_loop(k: Kernel, kind: Kind) -> None:
    def step(carried: Group) -> Group:
        k.lines.append('%odd = ptx.setp "ne.s32" %i, %tid : (i32, i32) -> i1')
        load = f'ptx.ld "volatile.global.v4.b32" {k.address("%in")} if %odd else $'
        loaded = k.op(load, GLOBAL, "i1", carried, gives=kind)
        k.op(f'ptx.st "global.v4.b32" {k.address("%out")}, $', GLOBAL, loaded)
        return loaded

    k.loop(k.load(kind), step)


def floats(count: int) -> Kind:
    return Kind(f"vector<{count}xf32>", count, "f32")


def halves(count: int) -> Kind:
    return Kind(f"vector<{2 * count}xf16>", count, "vector<2xf16>")


def rows(count: int) -> Kind:
    return Kind(f"vector<{count}x2xf16>", count, "vector<2xf16>")


def bytes_of(type: str, count: int) -> Kind:
    return Kind(f"vector<{4 * count}x{type}>", count, f"vector<4x{type}>")


Case = Callable[[Kernel], None]
F16, FP8 = "m16n8k16.row.col.{0}.f16.f16.{0}", "m16n8k32.row.col.f32.e4m3.e4m3.f32"
EVERYWHERE: dict[str, Case] = {
    "mma": lambda k: mma_loop(k, F16.format("f32"), halves(4), halves(2), floats(4)),
    "mma_halves": lambda k: mma_loop(k, F16.format("f16"), halves(4), halves(2), halves(2)),
    "mma_rows": lambda k: mma_loop(
        k, F16.format("f32"), rows(4), rows(2), Kind("vector<2x2xf32>", 4, "f32")
    ),
    "mma_fp8": lambda k: mma_loop(
        k, FP8, bytes_of("f8E4M3FN", 4), bytes_of("f8E4M3FN", 2), floats(4)
    ),
    "guarded": lambda k: guarded_loop(k, floats(4)),
    "guarded_bytes": lambda k: guarded_loop(k, bytes_of("i8", 4)),
}
CASES: dict[str, dict[str, Case]] = {
    "sm_90a": {
        **EVERYWHERE,
        "wgmma": lambda k: wgmma_loop(k, floats(64), "128k16.f32.f16.f16", 1),
        "wgmma_small": lambda k: wgmma_loop(k, floats(4), "8k16.f32.f16.f16", 1),
        "wgmma_halves": lambda k: wgmma_loop(k, halves(16), "64k16.f16.f16.f16", 1),
        "wgmma_a": lambda k: wgmma_loop(k, floats(16), "32k16.f32.f16.f16", 0, halves(4)),
    },
    "sm_100a": {
        **EVERYWHERE,
        "tensor_floats": lambda k: tensor_memory_loop(k, floats(32)),
        "tensor_halves": lambda k: tensor_memory_loop(k, halves(8)),
    },
}
PARAMETERS = "(%a: i64, %b: i64, %d: i64, %n: i32)"
PROLOGUE = """%zero = ptx.constant 0 : i32
%one = ptx.constant 1 : i32
%tid = ptx.sreg "tid.x" : i32
%in = ptx.mad "wide.u32" %tid, 16, %a : (i32, i64) -> i64
%out = ptx.mad "wide.u32" %tid, 16, %b : (i32, i64) -> i64"""


def write_module(chip: str, spelled: bool, structured: bool) -> str:
    if structured:
        text = f'gpu.module @m [#nvvm.target<chip = "{chip}", features = "+ptx87">] {{\n'
    else:
        text = f'ptx.module version "8.7" target "{chip}" address_size 64 {{\n'
    for name, case in CASES[chip].items():
        kernel = Kernel(spelled, structured)
        case(kernel)
        body = "\n".join([PROLOGUE, *kernel.lines])
        if structured:
            text += f"gpu.func @{name}{PARAMETERS} kernel {{\n{body}\ngpu.return\n}}\n"
        else:
            text += f"ptx.kernel visible @{name}{PARAMETERS} {{\n{body}\nptx.end\n}}\n"
    return text + "}\n"


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and not done.stderr, (command, done.stderr)
    return done.stdout


def compile_upstream(source: Path) -> str:
    passes = ["--convert-scf-to-cf", "--convert-gpu-to-nvvm", "--reconcile-unrealized-casts"]
    binary = run("ptx-opt", source, *passes, "--gpu-module-to-binary=format=isa")
    [escaped] = re.findall(r'assembly = "(.*?)">', binary)
    return re.sub(r"\\([0-9A-F]{2})", lambda code: chr(int(code[1], 16)), escaped)


# For each route: whether it starts from a gpu.module, and what gives its PTX.
ROUTES: dict[str, tuple[bool, Callable[[Path], str]]] = {
    "pipeline": (True, lambda source: run("ptx-opt", source, "--emit=nvptx")),
    "upstream": (True, compile_upstream),
    "export": (False, lambda source: run("ptx-opt", source, "--emit=ptx")),
    "module": (False, lambda source: run("ptx-opt", source, "--emit=nvptx")),
}


def measure(folder: Path, chip: str, route: str, spelled: bool) -> dict[str, tuple[int, int]]:
    """The instructions, without padding, and the registers of each kernel."""
    structured, to_ptx = ROUTES[route]
    stem = folder / f"{chip}-{route}-{'spelled' if spelled else 'vectors'}"
    source, ptx, cubin = (stem.with_suffix(suffix) for suffix in (".mlir", ".ptx", ".cubin"))
    source.write_text(write_module(chip, spelled, structured))
    ptx.write_text(to_ptx(source))
    command = ["ptxas", "-v", f"-arch={chip}", str(ptx), "-o", str(cubin)]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "Performance" not in report and "C75" not in report, (ptx, report)
    registers = dict(re.findall(r"entry function '(\w+)'.*?Used (\d+) reg", report, re.DOTALL))
    costs = {}
    for name in CASES[chip]:
        dump = run("llvm-readelf", f"--hex-dump=.text.{name}", cubin)
        code = re.findall(r"^0x\w+ (\w{8})", dump, re.MULTILINE)
        while code[-1] == "18790000":  # NOP
            code.pop()
        costs[name] = len(code), int(registers[name])
    return costs


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    worse = []
    for chip in CASES:
        for route in sys.argv[2:]:
            spelled, vectors = (measure(folder, chip, route, form) for form in (True, False))
            for name, cost in vectors.items():
                print(chip, route, name, cost, spelled[name])
                if any(new > old for new, old in zip(cost, spelled[name], strict=True)):
                    worse.append((chip, route, name))
    assert not worse, worse


main()
