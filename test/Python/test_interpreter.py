# RUN: %pytest %s
"""What only the interpreter's device has, and its life among Python's threads."""

import _thread
import gc
import json
import pickle
import signal
import subprocess
import sys
import threading
import weakref

import mlir_ptx
import numpy as np
import pytest
from mlir_ptx import Device, DeviceError, LaunchError

KERNELS = """.version 8.0
.target sm_80
.address_size 64
.file 1 "fill.cu"
.func put(.reg .u64 p, .reg .u32 i) {
  .loc 1 7 3
  st.global.u32 [p], i;
  ret;
}
.entry fill(.param .u64 out, .param .u32 stride) {
  .reg .b64 p; .reg .b32 i, n;
  .loc 1 42 5
  ld.param.u64 p, [out]; ld.param.u32 n, [stride]; mov.u32 i, %tid.x;
  mad.wide.u32 p, i, n, p;
  call put, (p, i);
}
.entry spin(.param .u64 flags) {
  .reg .b64 p; .reg .b32 n; .reg .pred q;
  ld.param.u64 p, [flags];
AGAIN:
  atom.inc.u32 n, [p], 1000; st.volatile.u32 [p+8], 1;
  ld.volatile.u32 n, [p+4]; setp.eq.u32 q, n, 0;
  @q bra AGAIN;
}
.entry sample(.param .u64 texture, .param .u64 surface, .param .f32 at) {
  .reg .b64 t, s; .reg .f32 x, y, v<4>; .reg .b32 i, j;
  ld.param.u64 t, [texture]; ld.param.u64 s, [surface]; ld.param.f32 x, [at];
  mov.f32 y, 1.5; mov.u32 i, 4; mov.u32 j, 0;
  tex.2d.v4.f32.f32 {v0, v1, v2, v3}, [t, {x, y}];
  sust.b.2d.b32.trap [s, {i, j}], {v0};
}
"""


@pytest.fixture
def kernels():
    return mlir_ptx.parse(KERNELS, name="k.ptx")


def test_a_fault_is_data(kernels):
    device = Device(chip="sm_80")
    fill, out = device.load(kernels).kernel("fill"), device.zeros(2, "i")
    with pytest.raises(LaunchError, match="called from 'fill' at fill.cu:42:5") as caught:
        fill.launch(out, 4, block=3)
    fault = pickle.loads(pickle.dumps(caught.value))
    assert (fault.kind, fault.thread) == ("illegal-address", ((0, 0, 0), (2, 0, 0)))
    assert [(f.function, f.place.line, f.source[0].line) for f in fault.stack] == [
        ("put", 7, 7),
        ("fill", 15, 42),
    ]
    address = device.zeros(4).address
    with pytest.raises(LaunchError, match="was freed"):
        fill.launch(address, 4)
    with pytest.raises(LaunchError, match="sm_80"):
        fill.launch(out, 4, shared=200 << 10)
    with pytest.raises(LaunchError, match="another device"):
        fill.launch(Device().zeros(4), 4)


def test_a_fault_names_the_mlir_line(root):
    text = (root / "test/Interpreter/Inputs/memrefs.mlir").read_text()
    module, x = mlir_ptx.parse_mlir(text, name="m.mlir"), np.ones((2, 3), "f")
    with pytest.raises(LaunchError) as caught:
        module.launch("scale", 1, x, x, grid=3)
    assert [place[:2] for place in caught.value.stack[0].source] == [("m.mlir", 3), ("m.mlir", 13)]


def test_profiles_and_traces(kernels, capsys):
    profile, out = mlir_ptx.Profile(), np.zeros(256, "i")
    for stride in 4, 32:
        kernels.launch("fill", out, stride, block=32, profile=profile, trace=(0, 3))
    assert profile.lines["fill.cu", 7].global_sectors == 4 + 32
    assert profile.total.global_requests == 2 and "fill.cu:42" in str(profile)
    assert "mov.u32 i, %tid.x  // i = 0x3" in capsys.readouterr().out


def test_findings_are_data(kernels):
    checker = mlir_ptx.Checker()
    device = Device(checker=checker)
    loaded, out = device.load(kernels), device.zeros(64, "i")
    loaded.launch("fill", out, 4, block=64)
    assert not checker.findings
    loaded.launch("fill", out, 0, block=64)
    [race] = checker.errors
    assert race.kind == "race" and "fill.cu:7" in str(race)
    assert [access.stack[1].function for access in race.accesses] == ["fill", "fill"]
    assert json.loads(checker.to_json())["errors"] == 1

    quiet = mlir_ptx.Checker(suppressions="race:fill.cu")
    kernels.launch("fill", np.zeros(1, "i"), 0, block=64, checker=quiet)
    assert not quiet.findings and "1 suppressed" in str(quiet)
    with pytest.raises(ValueError, match="rice"):
        mlir_ptx.Checker("rice")


def test_textures_and_surfaces(kernels):
    device, out = Device(), np.zeros((1, 2), "f")
    sample, texels = device.load(kernels).kernel("sample"), np.float32([[0, 1, 2], [10, 20, 40]])
    for at, expected, options in [
        (2.0, 40, {}),
        (2.0, 30, {"linear": True}),
        (9.0, 7, {"address_mode": "border", "border": 7}),
    ]:
        sample.launch(device.texture(texels, **options), device.surface(out), at)
        assert out.tolist() == [[0, expected]]
    with pytest.raises(DeviceError, match="channels"):
        device.texture(texels, channels=4)


def test_a_big_endian_array_is_refused(kernels):
    for dtype in ">u4", [("a", "<u4"), ("b", ">u4", 2)]:
        with pytest.raises(LaunchError, match="little-endian"):
            kernels.launch("fill", np.ones(1, dtype), 0)


def test_python_objects_are_never_mapped():
    with pytest.raises(DeviceError, match="Python objects"):
        Device().map(np.zeros(1, [("number", "i8"), ("thing", "O")])["number"])


def test_the_package_has_the_command(root):
    program = "import sys; from mlir_ptx._command import ptx_run; sys.exit(ptx_run())"
    arguments = [root / "examples/vector-add.mlir", "--list-kernels", "-O1"]
    printed = subprocess.check_output([sys.executable, "-c", program, *arguments], text=True)
    assert printed == "vector_add(i64, i64, i64, i32)\n"


def test_a_launch_sees_changes_to_the_module(kernels):
    out = np.zeros(2, "i")
    kernels.launch("fill", out, 4, block=2)
    assert out.tolist() == [0, 1]
    next(i for i in kernels.function("put").instructions if i.mnemonic == "st").erase()
    kernels.launch("fill", out, 0, block=2)
    assert out.tolist() == [0, 1]


def test_objects_can_go_during_a_launch(kernels):
    device, flags = Device(), np.zeros(3, "I")
    doomed = [device.load(kernels), device.map(host := np.zeros(1))]
    host = weakref.ref(host)

    def drop_and_interrupt():
        while not flags[2]:
            pass
        doomed.clear()
        gc.collect()
        _thread.interrupt_main()

    signal.signal(signal.SIGINT, signal.default_int_handler)  # lit ignores the signal.
    threading.Thread(target=drop_and_interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        device.load(kernels).launch("spin", flags, grid=2, threads=2)
    assert host() is None


@pytest.mark.parametrize(
    "work",
    [
        "m.parse(text)",
        "m.tokenize(text)",
        "m.parse(text + '!')",
        "module.launch('spin', np.zeros(3, 'I'))",
        "loaded.launch('spin', np.zeros(3, 'I'), grid=2, threads=2)",
    ],
)
def test_python_can_exit_beside_busy_threads(work):
    program = f"""
import contextlib, sys, threading, time, numpy as np, mlir_ptx as m
text = sys.argv[1]
module = m.parse(text)
loaded = m.Device().load(module)
def work():
    while True:
        with contextlib.suppress(m.Error):
            {work}
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
"""
    done = subprocess.run([sys.executable, "-c", program, KERNELS], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
