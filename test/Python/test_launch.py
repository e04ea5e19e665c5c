# RUN: %pytest %s

import _thread
import signal
import threading

import numpy as np
import pytest
from mlir_ptx import LaunchError, address, loop, param, ptx, sreg


def test_arrays_change_in_place(saxpy):
    x, y = np.arange(100, dtype=np.float32), np.ones((10, 10), np.float32)
    saxpy.launch("saxpy", 100, 2, x, y, grid=4, block=(32, 1))
    saxpy.launch(saxpy.functions[0], np.int32(100), np.float32(0.5), x, y, block=np.int64(100))
    assert y.ravel().tolist() == (2.5 * x + 1).tolist()


def test_scalars_and_structures(module):
    parameters = [param("s8", "a"), param("f64", "b"), param("b8", "c", shape=[8], align=4)]
    with module.kernel("k", [*parameters, param("u64", "out")]) as [a, b, c, out]:
        base = ptx("ld.param.u64")(address(out))
        ptx("st.s64")(address(base), ptx("ld.param.s8")(address(a), out="s64"))
        ptx("st.s64")(address(base, 8), ptx("cvt.rzi.s64.f64")(ptx("ld.param.f64")(address(b))))
        ptx("st.s64")(address(base, 16), ptx("ld.param.u32")(address(c, 4), out="u64"))
    out = np.zeros(3, np.int64)
    module.launch("k", -3, 1e12, np.array((1, 2), "u4,u4")[()], out)
    assert out.tolist() == [-3, 10**12, 2]
    with pytest.raises(LaunchError, match="pass bytes"):
        module.launch("k", 0, 0, 0, out)


@pytest.mark.parametrize(
    "change, message",
    [
        ({0: 2**32}, "cannot take"),
        ({0: 1.5}, "floating-point number"),
        ({0: np.int64(1)}, "saxpy_param_0"),
        ({1: np.ones(1, np.float32)}, "saxpy_param_1"),
        ({2: np.ones(8, np.float32)[::2]}, "contiguous"),
        ({2: np.ones(4, object)}, "Python objects"),
        ({3: np.frombuffer(bytes(16), np.float32)}, "read-only"),
        ({4: 0}, "takes 4 arguments"),
    ],
)
def test_wrong_arguments(saxpy, change, message):
    arguments = dict(enumerate([4, 1.0, np.ones(4, np.float32), np.ones(4, np.float32)])) | change
    with pytest.raises(LaunchError, match=message):
        saxpy.launch("saxpy", *arguments.values())


def test_wrong_launches(module):
    with module.kernel("k"):
        pass
    for name, sizes in [("j", {}), ("k", {"grid": -1}), ("k", {"block": 0}), ("k", {"block": ()})]:
        with pytest.raises(LaunchError):
            module.launch(name, **sizes)


def test_a_fault_names_the_python_line(module, next_line):
    with module.kernel("k", {"out": "u64"}) as [out]:
        line = next_line()
        ptx("st.global.u32")(address(out, 4), 1)
    with pytest.raises(LaunchError) as caught:
        module.launch("k", np.zeros(1, np.uint32))
    assert (caught.value.file, caught.value.line) == (__file__, line)


def test_printing(module, capsys):
    text = module.variable("global", "b8", "text", shape=[4], init=list(b"hi\n\0"))
    vprintf = module.func(
        "vprintf",
        [param("b64", "format"), param("b64", "arguments")],
        results=[param("b32", "count")],
        linkage="extern",
        body=False,
    )
    with module.kernel("k"):
        ptx("call")(vprintf, [ptx("cvta.global.u64")(text), 0])
    module.launch("k", block=2)
    assert capsys.readouterr().out == "hi\nhi\n"


@pytest.fixture
def spinning(module):
    """A kernel that says that it has started, and then waits for a flag."""
    with module.kernel("spin", {"flags": "u64"}) as [flags]:
        ptx("st.volatile.u32")(address(flags), 1)
        count = sreg("tid.x")
        with loop() as labels:
            ptx("st.volatile.u32")(address(flags, 8), ptx("add.u32")(count, 1, out=count))
            flag = ptx("ld.volatile.u32")(address(flags, 4))
            ptx("bra")(labels.end, when=ptx("setp.ne.u32")(flag, 0))
    return module


def once_started(flags, action):
    def wait():
        while not flags[0]:
            pass
        action()

    threading.Thread(target=wait, daemon=True).start()


def test_other_threads_run_meanwhile(spinning):
    flags = np.zeros(3, np.uint32)
    with pytest.raises(LaunchError, match="1000"):
        spinning.launch("spin", flags, max_steps=1000)
    flags[:] = 0
    once_started(flags, lambda: flags.put(1, 1))
    spinning.launch("spin", flags)
    assert flags[:2].tolist() == [1, 1]


def test_an_interrupt_stops_a_launch(spinning):
    flags = np.zeros(3, np.uint32)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # lit ignores the signal.
    once_started(flags, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        spinning.launch("spin", flags)
    assert flags[2] < 10**9 // 6
    assert "spin" in spinning.to_ptx()
