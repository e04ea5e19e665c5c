"""Makes the fuzzers' first inputs and their dictionaries from the tests and the ISA table."""

import io
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy

ROOT = Path(__file__).resolve().parent.parent
LONGEST = 4096


def read_tests(ending: str) -> Iterator[bytes]:
    """Each part of each test, without its lines of comments."""
    for folder in ("test", "examples"):
        for path in sorted((ROOT / folder).rglob(f"*{ending}")):
            for part in path.read_bytes().split(b"// -----"):
                yield re.sub(rb"(?m)^\s*//.*\n", b"", part)


def read_inline_assembly() -> Iterator[bytes]:
    """Requests for the fuzzer `asm`, among them each statement in the tests, without its types."""
    for path in sorted((ROOT / "test/Tools/Inputs/asm-seeds").iterdir()):
        yield path.read_bytes()
    statement = re.compile(rb'asm [a-z_ ]*"([^"]*)", "([^"]*)"')
    for test in (*read_tests(".mlir"), *read_tests(".ll")):
        for text, constraints in statement.findall(test):
            yield constraints + b"\n\n\n" + text.replace(rb"\0A", b"\n")


def read_options() -> Iterator[bytes]:
    """Inputs for the fuzzer `options`."""
    for path in sorted((ROOT / "test/Tools/Inputs/option-seeds").iterdir()):
        yield path.read_bytes()
    for array in (numpy.arange(3, dtype="u1"), numpy.ones((2, 3), "f4", order="F")):
        file = io.BytesIO()
        numpy.save(file, array)
        yield file.getvalue()


def convert(ptx_opt: Path, inputs: Iterable[bytes], *flags: str) -> list[bytes]:
    """The output for those inputs that are valid."""
    runs = (subprocess.run([ptx_opt, *flags], input=text, capture_output=True) for text in inputs)
    return [run.stdout for run in runs if run.returncode == 0]


def write_seeds(folder: Path, seeds: list[bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        if len(seed) <= LONGEST:
            (folder / str(number)).write_bytes(seed)
    words = {word.decode() for word in re.findall(rb"[.%!#]?[A-Za-z][\w:]{1,30}", b" ".join(seeds))}
    folder.with_suffix(".dict").write_text("".join(f'"{word}"\n' for word in sorted(words)))


def main(tools: Path, out: Path) -> None:
    probe_folder = out / "probes"
    probe_folder.mkdir(parents=True)
    flags = ["--chains=1", "--mutants=0", f"--write-probes={probe_folder}"]
    subprocess.run([str(tools / "ptx-conformance"), *flags], check=True)
    probes = [path.read_bytes() for path in sorted(probe_folder.iterdir())]
    ptx = list(read_tests(".ptx"))
    write_seeds(out / "ptx", ptx + probes)
    write_seeds(out / "asm", list(read_inline_assembly()))

    write_seeds(out / "options", list(read_options()))

    opt = tools / "ptx-opt"
    text = list(read_tests(".mlir"))
    text += convert(opt, ptx, "--import-ptx", "--keep-layout")
    text += convert(opt, ptx + probes[::20], "--import-ptx", "--ptx-to-ssa")
    write_seeds(out / "text", text + convert(opt, text, "--mlir-print-op-generic"))
    write_seeds(out / "bytecode", convert(opt, text, "--emit-bytecode", "--strip-debuginfo"))

    tests = ROOT / "test/Runtime/Driver"
    subprocess.run([sys.executable, tests / "Inputs/write_images.py", out / "image"], check=True)
    cubin = ["-arch=sm_90", "-lineinfo", str(tests / "cubins.ptx"), "-o", str(out / "image/cubin")]
    subprocess.run([str(tools / "ptxas"), *cubin], check=True)
    (out / "image.dict").write_text('".nv_debug_ptx_txt"\n".target"\n".version"\n')


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
