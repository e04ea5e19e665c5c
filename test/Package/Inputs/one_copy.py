"""Checks that programs have MLIR in the given way, and one copy each of MLIR and LLVM."""

import subprocess
import sys


def output(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


linkage, *programs = sys.argv[1:]
for program in programs:
    needed = output("llvm-readelf", "--needed-libs", program)
    defined = output("llvm-nm", "--defined-only", program)
    holds_mlir = "_ZN4mlir11MLIRContextD1Ev" in defined
    holds_llvm = "_ZN4llvm11raw_ostream5writeEPKcm" in defined
    assert holds_mlir == (linkage == "static"), program
    assert holds_mlir != ("libMLIR" in needed), program
    assert holds_llvm != ("libLLVM" in needed), program
