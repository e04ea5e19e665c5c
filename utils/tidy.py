"""Runs clang-tidy on the given source files, many in each run.

clang-tidy spends most of its time on MLIR's headers, once for each run. So the files of a target
are checked as one translation unit, but for those whose private names clash.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path("build").resolve()
MAX_BATCH = 24


def run_tidy(files: list[str], *flags: str) -> subprocess.CompletedProcess[str]:
    # Generated code counts as a system header, which clang-tidy skips.
    arguments = [f"-isystem{BUILD}/include", *(f"-include{file}" for file in files[:-1])]
    command = ["clang-tidy-22", "--quiet", f"-p={BUILD}", r"--header-filter=\.(h|c|cpp)$", *flags]
    command += [f"--extra-arg={argument}" for argument in arguments]
    return subprocess.run([*command, files[-1]], capture_output=True, text=True)


def find_clashes(files: list[str]) -> list[str]:
    """Files that do not compile after those before them. With a single check, this is quick."""
    if len(files) == 1:
        return []
    output = run_tidy(files, "--checks=-*,llvm-twine-local", "--extra-arg=-ferror-limit=0").stdout
    places = re.findall(r"^(.*?):\d+:\d+: error: .*\[clang-diagnostic-error\]", output, re.M)
    named = {str(BUILD.joinpath(place).resolve()) for place in places}
    return ([file for file in files[1:] if file in named] or files[-1:]) if places else []


def check(files: list[str]) -> bool:
    """Prints the findings, and says whether there were none."""
    postponed: list[str] = []
    while clashes := find_clashes(files):
        postponed += clashes
        files = [file for file in files if file not in clashes]
    done = run_tidy(files, "--checks=-bugprone-suspicious-include")
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    rest_is_clean = not postponed or check(postponed)
    return done.returncode == 0 and rest_is_clean


def make_batches(files: list[str]) -> list[list[str]]:
    targets = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        targets[entry["file"]] = re.findall(r"CMakeFiles/([^/]+)\.dir", entry["command"])[-1]
    groups = defaultdict(list)
    for file in map(os.path.abspath, files):
        groups[targets.get(file, file), Path(file).suffix].append(file)
    return [
        group[start : start + MAX_BATCH]
        for group in groups.values()
        for start in range(0, len(group), MAX_BATCH)
    ]


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        batches = sorted(make_batches(sys.argv[1:]), key=len, reverse=True)
        sys.exit(not all(list(pool.map(check, batches))))
