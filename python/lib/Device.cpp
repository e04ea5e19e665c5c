//===- Device.cpp - A device and its memory -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

#include "ptx/Execution/TensorMaps.h"
#include "ptx/Interpreter/Check.h"

#include <nanobind/ndarray.h>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;
using namespace mlir::ptx::interpreter;

using Turn = SharedDevice::Turn;

void SharedDevice::defer(Cleanup cleanup) {
  cleanups.push_back(std::move(cleanup));
  if (mutex.tryLock())
    cleanUpAndUnlock();
}

void SharedDevice::cleanUpAndUnlock() {
  // Dropping what a cleanup holds may add another.
  while (!cleanups.empty())
    for (const Cleanup &cleanup : std::exchange(cleanups, {}))
      cleanup(device);
  mutex.unlock();
}

execution::ArrayType python::toArrayType(const ArrayFacts &facts) {
  const auto &[kind, size, shape, strides] = facts;
  return {{kind, size}, llvm::to_vector(shape), llvm::to_vector(strides)};
}

static DeviceRef
createDevice(const std::string &target, unsigned addressSize,
             const std::optional<std::shared_ptr<Checker>> &checker) {
  DeviceOptions options;
  std::optional<Chip> chip = Chip::lookup(target);
  if (!chip || (addressSize != 32 && addressSize != 64))
    throw nb::value_error("expected a chip such as 'sm_90', and addresses of "
                          "32 or 64 bits");
  options.chip = *chip;
  options.addressSize = addressSize;
  options.checker = checker.value_or(nullptr);
  return std::make_shared<SharedDevice>(options);
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

namespace {
/// An allocation or a mapping, which ends with this object at the latest.
struct Allocation {
  Allocation(DeviceRef device, DeviceAddress address, nb::object array = {})
      : device(std::move(device)), address(address), array(std::move(array)) {}
  Allocation(const Allocation &) = delete;
  ~Allocation() { free(); }

  void free() {
    if (DeviceRef owner = std::exchange(device, nullptr))
      owner->defer([address = address, array = std::move(array)](Device &home) {
        llvm::cantFail(home.free(address));
      });
  }

  DeviceRef device;
  DeviceAddress address;
  /// What is mapped, which must outlive the mapping.
  nb::object array;
};
} // namespace

static void transfer(SharedDevice &device,
                     function_ref<llvm::Error(const Turn &)> work) {
  Turn turn(device);
  std::optional<llvm::Error> error;
  withoutGIL([&] { error = work(turn); });
  checkFault(std::move(*error));
}

static void bindMemory(nb::class_<SharedDevice> &device) {
  device
      .def("allocate",
           [](const DeviceRef &self, uint64_t size) {
             return new Allocation(self,
                                   checkFault(Turn(*self)->allocate(size)));
           })
      .def("map",
           [](const DeviceRef &self, uintptr_t host, size_t size,
              nb::object array) {
             return new Allocation(
                 self, checkFault(Turn(*self)->map(getHostBytes(host, size))),
                 std::move(array));
           })
      .def("read",
           [](SharedDevice &self, uintptr_t to, DeviceAddress from,
              size_t size) {
             transfer(self, [&](const Turn &turn) {
               return turn->read(from, getHostBytes(to, size));
             });
           })
      .def("write",
           [](SharedDevice &self, DeviceAddress to, uintptr_t from,
              size_t size) {
             transfer(self, [&](const Turn &turn) {
               return turn->write(to, getHostBytes(from, size));
             });
           })
      .def("copy", [](SharedDevice &self, DeviceAddress to, DeviceAddress from,
                      uint64_t size) {
        transfer(self,
                 [&](const Turn &turn) { return turn->copy(to, from, size); });
      });
}

//===----------------------------------------------------------------------===//
// Tensors and their maps
//===----------------------------------------------------------------------===//

namespace {
/// A tensor that DLPack has lent.
struct Tensor {
  nb::ndarray<nb::ro> array;
  bool isWritable;
};
} // namespace

static Tensor borrowTensor(nb::handle object) {
  Tensor tensor;
  callPython([&] {
    nb::ndarray<> writable;
    tensor.isWritable = nb::try_cast(object, writable, /*convert=*/false);
    if (tensor.isWritable)
      tensor.array = nb::ndarray<nb::ro>(writable);
    else if (!nb::try_cast(object, tensor.array, /*convert=*/false))
      throw nb::type_error("the tensor cannot be lent by DLPack");
  });
  return tensor;
}

/// The address, DLPack's numbers for the device and the type, and the shape and
/// strides in elements.
static auto describeTensor(const Tensor &tensor) {
  const nb::ndarray<nb::ro> &array = tensor.array;
  nb::dlpack::dtype type = array.dtype();
  return std::tuple(
      reinterpret_cast<uintptr_t>(array.data()), array.device_type(),
      array.device_id(), type.code, type.bits * type.lanes,
      std::vector<int64_t>(array.shape_ptr(), array.shape_ptr() + array.ndim()),
      std::vector<int64_t>(array.stride_ptr(),
                           array.stride_ptr() + array.ndim()));
}

static void bindTensorMap(nb::module_ &native) {
  auto getChoices = [](const TensorMap &map) {
    return std::tuple(unsigned(map.mode), unsigned(map.dataType),
                      unsigned(map.interleave), unsigned(map.swizzle),
                      unsigned(map.oobFill));
  };
  nb::class_<TensorMap>(native, "TensorMap")
      .def_static("of",
                  [](DeviceAddress address, const ArrayFacts &array,
                     const std::vector<execution::TensorMapField> &fields) {
                    return checkFault(execution::makeTensorMap(
                        address, toArrayType(array), fields));
                  })
      .def("encode",
           [](const TensorMap &map) {
             return toBytes(llvm::toStringRef(checkFault(map.encode())));
           })
      .def("choices", getChoices)
      .def_ro("rank", &TensorMap::rank)
      .def_ro("address", &TensorMap::globalAddress)
      .def_ro("sizes", &TensorMap::globalDim)
      .def_ro("strides", &TensorMap::globalStrides)
      .def_ro("steps", &TensorMap::elementStrides)
      .def_ro("box", &TensorMap::boxDim)
      .def_ro("lower", &TensorMap::lowerCorner)
      .def_ro("upper", &TensorMap::upperCorner)
      .def_ro("channels", &TensorMap::channelsPerPixel)
      .def_ro("pixels", &TensorMap::pixelsPerColumn);
}

void python::bindDevice(nb::module_ &native, nb::class_<State> &state) {
  bindReports(native);
  nb::class_<Allocation>(native, "Allocation")
      .def_ro("address", &Allocation::address)
      .def("free", &Allocation::free);
  nb::class_<SharedDevice> device(native, "Device");
  device.def_static("create", createDevice, nb::arg(), nb::arg(),
                    nb::arg().none());
  bindMemory(device);
  nb::class_<Tensor>(native, "Tensor")
      .def_static("borrow", borrowTensor)
      .def("describe", describeTensor)
      .def_ro("is_writable", &Tensor::isWritable);
  bindTensorMap(native);
  bindTextures(native);
  bindLaunch(native);
  bindKernels(native, state);
}
