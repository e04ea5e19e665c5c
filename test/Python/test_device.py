# RUN: %pytest %s
"""What holds on both back ends. test_gpu.py runs this again with the one for a GPU."""

import ctypes
import os

import mlir_ptx
import numpy as np
import pytest
from mlir_ptx import DeviceError, LaunchError

BACKEND = os.environ.get("PTX_TEST_BACKEND", "interpreter")

KERNELS = """.version 8.0
.target sm_90
.address_size 64
.visible .global .u32 _ZN5stats5callsE = 10;
.visible .const .f32 weights[2][2] = {{1.0, 2.0}, {3.0, 4.0}};
.visible .entry _Z5countv() .reqntid 4 { red.global.add.u32 [_ZN5stats5callsE], 1; }
.visible .entry weigh(.param .u64 out) {
  .reg .b64 p; .reg .f32 w;
  ld.param.u64 p, [out]; ld.const.f32 w, [weights+12]; st.f32 [p], w;
}
.visible .entry move(.param .align 8 .b8 job[24]) {
  .reg .b64 from, to; .reg .b32 n, v;
  ld.param.s8 n, [job]; ld.param.u64 from, [job+8]; ld.param.u64 to, [job+16];
  ld.u32 v, [from]; add.s32 v, v, n; st.u32 [to], v;
}
.visible .entry pointers(.param .u64 a, .param .u64 b, .param .u64 out) {
  .reg .b64 p, q, o;
  ld.param.u64 p, [a]; ld.param.u64 q, [b]; ld.param.u64 o, [out];
  st.u64 [o], p; st.u64 [o+8], q;
}
.visible .entry ranks(.param .u64 out) {
  .reg .b64 p; .reg .b32 i, r;
  ld.param.u64 p, [out]; mov.u32 i, %ctaid.x; mov.u32 r, %cluster_ctarank;
  mad.wide.u32 p, i, 4, p; st.u32 [p], r;
}
"""

TILE = """.version 8.0
.target sm_90
.address_size 64
.visible .entry tile(PARAMETER) {
  .shared .align 128 .b8 box[32];
  .reg .b64 m; .reg .b32 x, y;
  ADDRESS
  st.shared.v4.u32 [box], {1, 2, 3, 4}; st.shared.v4.u32 [box+16], {5, 6, 7, 8};
  fence.proxy.async;
  mov.u32 x, 4; mov.u32 y, 1;
  cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [m, {x, y}], [box];
  cp.async.bulk.commit_group;
  cp.async.bulk.wait_group 0;
}"""


@pytest.fixture
def device():
    return mlir_ptx.Device(BACKEND)


@pytest.fixture
def loaded(device):
    return device.load(mlir_ptx.parse(KERNELS))


def test_memory(device):
    values = np.arange(12).reshape(4, 3)
    array = device.array(np.asfortranarray(values, ">i2"))
    assert (array.shape, array.dtype, array.nbytes) == ((4, 3), np.int16, 24)
    array[1:].write(array[:3])
    array[-1].write(9)
    assert array.read().tolist() == [[0, 1, 2], [0, 1, 2], [3, 4, 5], [9, 9, 9]]
    assert np.asarray(array[2].view("u1")).tolist() == [3, 0, 4, 0, 5, 0]
    assert not device.zeros((2, 0)).read().size
    row = array[0]
    array.free()
    for use in row.read, array.free:
        with pytest.raises(DeviceError, match="freed"):
            use()
    with pytest.raises(DeviceError) as caught:
        device.zeros(2**60)
    assert caught.value.kind == "out-of-memory"


def test_variables_last(device, loaded):
    assert loaded.kernel_names[:2] == ["_Z5countv", "weigh"]
    for name in "count", "count()", "_Z5countv":
        loaded.launch(name, grid=2)
    assert loaded.variable("stats::calls").read() == 10 + 3 * 8
    assert device.load(mlir_ptx.parse(KERNELS)).variable("stats::calls").read() == 10

    weights, out = loaded.variable("weights"), np.zeros(1, "f")
    assert weights.read().tolist() == [[1, 2], [3, 4]]
    weights[1].write([5, 6])
    loaded.launch("weigh", out)
    assert out[0] == 6
    with pytest.raises(DeviceError, match="no variable 'height'"):
        loaded.variable("height")


def test_structures_hold_pointers(device, loaded):
    class Job(ctypes.Structure):
        _fields_ = [("add", ctypes.c_int8), ("source", ctypes.c_void_p), ("to", ctypes.c_void_p)]

    host = np.int32([10, 0, 0])
    mapped = device.map(host)
    loaded.launch("move", (np.int8(-1), mapped, mapped[1:]))
    loaded.launch("move", Job(5, mapped[1:].address, device.map(host[2:]).address))
    assert host.tolist() == [10, 9, 14]
    with pytest.raises(TypeError, match="NumPy type"):
        loaded.launch("move", (1, mapped, mapped))
    with pytest.raises(LaunchError, match="16 bytes, which does not fit"):
        loaded.launch("move", (mapped, mapped))


def test_views_keep_distance_and_alignment(loaded):
    array, out = np.zeros(64, "i"), np.zeros(2, "q")
    loaded.launch("pointers", array[1:2], array[33:], out)
    assert (out[0] % 256, out[1] - out[0]) == (4, 128)


def test_tensors_of_other_packages(device, loaded):
    class Tensor:
        def __init__(self, array):
            self.array = array

        def __dlpack__(self, **options):
            return self.array.__dlpack__(**options)

    out = np.zeros(1, "f")
    loaded.launch("weigh", Tensor(out))
    assert out[0] == 4

    class OnGPU:
        def __init__(self, address):
            interface = {"shape": (1,), "typestr": "<f4", "data": (address, False), "version": 3}
            self.__cuda_array_interface__ = interface

    array = device.zeros(1, "f")
    if BACKEND == "cuda":
        loaded.launch("weigh", OnGPU(array.__cuda_array_interface__["data"][0]))
        assert array.read()[0] == 4
    else:
        with pytest.raises(LaunchError, match="on a GPU"):
            loaded.launch("weigh", OnGPU(array.address))


def test_clusters_and_cooperation(loaded):
    out = np.zeros(6, "i")
    loaded.launch("ranks", out, grid=6, cluster=3)
    assert out.tolist() == [0, 1, 2, 0, 1, 2]
    with pytest.raises(LaunchError) as caught:
        loaded.launch("count", grid=10**5, cooperative=True)
    assert caught.value.kind == "cooperative-launch-too-large"


@pytest.mark.parametrize(
    "parameter, address",
    [
        (".param .align 64 .b8 map[128]", "mov.u64 m, map; cvta.param.u64 m, m;"),
        (".param .u64 map", "ld.param.u64 m, [map];"),
    ],
)
def test_tensor_maps(device, parameter, address):
    text = TILE.replace("PARAMETER", parameter).replace("ADDRESS", address)
    matrix = np.zeros((3, 16), "i")
    device.load(mlir_ptx.parse(text)).launch("tile", device.tensor_map(matrix[:, :8], box=(2, 4)))
    assert matrix[1:, 4:8].tolist() == [[1, 2, 3, 4], [5, 6, 7, 8]] and matrix.sum() == 36
    with pytest.raises(DeviceError, match="'box' needs 2 numbers"):
        device.tensor_map(matrix, box=4)


def test_arrays_fill_memrefs(device, root):
    path = root / "test/Interpreter/Inputs/memrefs.mlir"
    loaded = device.load(mlir_ptx.parse_mlir(path.read_text()))
    x, out = np.arange(6, dtype="f").reshape(2, 3), device.zeros((2, 3), "f")
    loaded.launch("scale", 2, x, out, grid=2, block=3)
    assert out.read().tolist() == [[0, 2, 4], [0, 2, 4]]
    wide = np.zeros((4, 6), "q")
    loaded.launch("number", wide[::2, 1::2].T)
    assert wide[::2, 1::2].T.tolist() == [[2, 3], [4, 5], [6, 7]] and wide.sum() == 27
    for wrong, why in (x.T, "its shape"), (x.astype("d"), "float64"), (x[:, ::-1], "its strides"):
        with pytest.raises(LaunchError, match=why):
            loaded.launch("scale", 2, wrong, out)
