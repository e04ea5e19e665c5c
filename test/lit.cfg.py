import os
import shutil
from pathlib import Path

import lit.formats

source = Path(config.source_dir)
tools = Path(config.binary_dir, "bin")
shared = source.parent / "shared"

config.name = "PTX"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".ptx", ".test"]
config.excludes = ["Inputs", "tools"]
config.test_source_root = str(source / "test")
config.test_exec_root = os.path.join(config.binary_dir, "test")
# conda-forge keeps FileCheck and its like apart from LLVM's other tools.
llvm_utilities = Path(config.llvm_tools_dir).parent / "libexec/llvm"
config.environment["PATH"] = os.pathsep.join(
    [str(tools), config.llvm_tools_dir, str(llvm_utilities), os.environ["PATH"]]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

config.substitutions += [
    ("%build", config.binary_dir),
    ("%cmake", config.cmake),
    ("%ctest", config.ctest),
    ("%libdir", config.install_libdir),
    ("%mlir-dir", config.mlir_dir),
    ("%numpy-python", config.package_python),
    ("%plugin", str(Path(config.binary_dir, "lib", "MLIRPTXPlugin.so"))),
    ("%python", config.python),
    ("%shared", str(shared)),
    ("%root", str(source)),
    ("%tools", str(tools)),
    ("%words", "od -An -v -td4 | xargs"),
]

# Only the assembler beside the tools is known to be new enough.
if (tools / "ptxas").exists():
    config.available_features.add("ptxas")
    if ((tools / "ptxas").resolve().parents[1] / "nvvm/libdevice").is_dir():
        config.available_features.add("libdevice")
if (tools / "ptx-exec").exists():
    config.available_features.add("ptx-exec")
# The environment of the package has NumPy.
if config.package_python:
    config.available_features.add("numpy")
if config.mlir_version >= 22:
    config.available_features.add("mlir22")
if config.has_shared_c_api == "1":
    config.available_features.add("shared-c-api")
if shutil.which("nvcc"):
    config.available_features.add("nvcc")
if (shared / "ptx").is_dir():
    config.available_features.add("shared")
if config.installs == "ON" and any(Path(config.llvm_library_dir).glob("libMLIR.so*")):
    config.available_features.add("package")
