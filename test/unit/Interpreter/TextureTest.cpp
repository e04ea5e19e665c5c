//===- TextureTest.cpp - Textures and surfaces ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Interpreter/Texture.h"

#include "mlir/IR/BuiltinOps.h"
#include "ptx/Interpreter/Device.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using llvm::cantFail;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using Kind = TexelFormat::Kind;
using Mode = Sampler::AddressMode;
using Shape = Image::Shape;

constexpr auto linear = Sampler::Filter::Linear;

namespace {
class TextureTest : public testing::Test {
protected:
  /// Gives `image` one more level, whose texels lie close together.
  template <typename T>
  void addLevel(const std::vector<T> &values) {
    ArrayRef bytes(reinterpret_cast<const uint8_t *>(values.data()),
                   values.size() * sizeof(T));
    DeviceAddress address = cantFail(device.allocate(bytes.size()));
    cantFail(device.write(address, bytes));
    Dim3 size = image.getSize(image.levels.size());
    uint64_t rowPitch = uint64_t(size[0]) * image.format.getBytes();
    image.levels.push_back({address, rowPitch, rowPitch * size[1]});
  }
  template <typename T = float>
  void setImage(Shape shape, Dim3 size, const std::vector<T> &values,
                TexelFormat format = {}, uint32_t layers = 0) {
    image = {shape, format, size, layers, {}};
    addLevel(values);
  }

  /// Runs `code` in one thread, which has the handles `t` and `s` of `image`
  /// and leaves its results in `a`, `b`, `c` and `d`. `$` stands for all four.
  template <typename T>
  llvm::Expected<std::array<T, 4>> tryRun(std::string code) {
    for (size_t at = 0; (at = code.find('$')) != std::string::npos;)
      code.replace(at, 1, "{a, b, c, d}");
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(R"(
        .version 8.1
        .target sm_80
        .address_size 64
        .entry k(.param .u64 out, .param .u64 texture, .param .u64 surface) {
          .reg .b32 a, b, c, d;
          .reg .b64 o, t, s, w;
          .reg .pred p;
          ld.param.u64 o, [out];
          ld.param.u64 t, [texture];
          ld.param.u64 s, [surface];)" + code + R"(;
          st.v4.b32 [o], {a, b, c, d};
        })"),
                               {});
    auto module = ptx::importPTX(sources, &context);
    if (!module)
      return llvm::createStringError("invalid PTX");
    auto kernel = cantFail(device.load(*module)).getKernel();
    if (!kernel)
      return kernel.takeError();
    auto texture = device.createTexture(image, sampler);
    if (!texture)
      return texture.takeError();
    Image finest = image;
    finest.levels.truncate(1);
    std::array<T, 4> results{};
    auto ran = kernel->launch(
        {}, {Argument::getBuffer(
                 {reinterpret_cast<uint8_t *>(&results), sizeof(results)}),
             Argument::getAddress(*texture),
             Argument::getAddress(cantFail(device.createSurface(finest)))});
    if (!ran)
      return ran.takeError();
    return results;
  }
  template <typename T = float>
  std::array<T, 4> run(const std::string &code) {
    auto results = tryRun<T>(code);
    if (results)
      return *results;
    ADD_FAILURE() << code << ": " << llvm::toString(results.takeError());
    return {};
  }
  std::string getError(const std::string &code) {
    return llvm::toString(tryRun<float>(code).takeError());
  }
  /// The first channel of a lookup.
  float tex(const std::string &form, const std::string &point,
            const std::string &more = "") {
    return run("tex." + form + ".v4.f32.f32 $, [t, {" + point + "}]" + more)[0];
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  Device device;
  Image image;
  Sampler sampler;
};
} // namespace

TEST_F(TextureTest, AddressModes) {
  setImage(Shape::Line, {4, 1, 1}, {10, 20, 30, 40});
  sampler.hasNormalizedCoordinates = true;
  sampler.borderColor[0] = llvm::bit_cast<uint32_t>(-1.F);
  auto sample = [&](Mode mode) {
    sampler.addressModes[0] = mode;
    return std::vector{tex("1d", "-0.3"), tex("1d", "0.3"), tex("1d", "1.1"),
                       tex("1d", "2.3")};
  };
  EXPECT_THAT(sample(Mode::Clamp), ElementsAre(10, 20, 40, 40));
  EXPECT_THAT(sample(Mode::Wrap), ElementsAre(30, 20, 10, 20));
  EXPECT_THAT(sample(Mode::Mirror), ElementsAre(20, 20, 40, 20));
  EXPECT_THAT(sample(Mode::Border), ElementsAre(-1, 20, -1, -1));
  sampler.hasNormalizedCoordinates = false;
  sampler.addressModes[0] = Mode::Wrap;
  EXPECT_EQ(tex("1d", "4.5"), 40);
  EXPECT_EQ(tex("1d", "0f7f800000"), 40);
  EXPECT_EQ(tex("1d", "0f7fc00000"), 10);
}

TEST_F(TextureTest, WeightsHaveEightBits) {
  setImage(Shape::Line, {2, 1, 1}, {0, 256});
  sampler.filter = linear;
  EXPECT_EQ(tex("1d", "0.8"), 77);
  EXPECT_EQ(tex("1d", "0.501"), 0);
  EXPECT_EQ(tex("1d", "1.499"), 256);
  sampler.addressModes[0] = Mode::Border;
  EXPECT_EQ(tex("1d", "2.25"), 64);
}

TEST_F(TextureTest, VolumesLayersAndOffsets) {
  std::vector<float> texels = {0, 1, 10, 11, 100, 101, 110, 111};
  setImage(Shape::Volume, {2, 2, 2}, texels);
  EXPECT_EQ(tex("3d", "0.5, 0.5, 1.5, 0.0", ", {1, 0, -1, 0}"), 1);
  sampler.filter = linear;
  EXPECT_EQ(tex("3d", "0.75, 1.0, 1.25, 0.0"), 80.25);
  EXPECT_THAT(getError("tex.2d.v4.f32.f32 $, [t, {a, a}]"),
              HasSubstr("'.2d' cannot address a 3-D texture"));
  EXPECT_THAT(getError("mov.b32 a, 8; tex.3d.v4.f32.f32 $, [t, {b, b, b, b}], "
                       "{a, b, b, b}"),
              HasSubstr("an offset must be from -8 to 7; found 8"));

  setImage(Shape::Plane, {2, 2, 1}, texels, {}, 2);
  EXPECT_EQ(run("mov.b32 a, 7; mov.f32 b, 1.0;"
                "tex.a2d.v4.f32.f32 $, [t, {a, b, b, b}]")[0],
            105.5);
  setImage(Shape::Line, {2, 1, 1}, texels, {}, 4);
  EXPECT_EQ(run("tex.a1d.v4.f32.s32 $, [t, {2, 1}]")[0], 101);
}

TEST_F(TextureTest, BuffersAreZeroOutside) {
  setImage<int16_t>(Shape::Buffer, {2, 1, 1}, {1, -2, 3, -4},
                    {Kind::Signed, 16, 2});
  EXPECT_THAT(run<int>("tex.1d.v4.s32.s32 $|p, [t, {1}]; selp.b32 d, 9, 0, p"),
              ElementsAre(3, -4, 0, 9));
  EXPECT_EQ(run<int>("tex.1d.v4.s32.s32 $, [t, {2}]")[0], 0);
  EXPECT_EQ(run<int>("tex.1d.v4.s32.s32 $, [t, {-1}]")[0], 0);
}

TEST_F(TextureTest, Formats) {
  std::string fetch = "tex.1d.v4.f32.s32 $, [t, {0}]";
  sampler.normalizesIntegers = true;
  setImage<int8_t>(Shape::Line, {1, 1, 1}, {-128, -127, 0, 127},
                   {Kind::Signed, 8, 4});
  EXPECT_THAT(run(fetch), ElementsAre(-1, -1, 0, 1));
  setImage<uint16_t>(Shape::Line, {1, 1, 1}, {0x3e00, 0xc000},
                     {Kind::Float, 16, 2});
  EXPECT_THAT(run(fetch), ElementsAre(1.5, -2, 0, 0));
  EXPECT_EQ(run<uint32_t>("tex.1d.v2.f16x2.s32 {a, b}, [t, {0}]")[0],
            0xc0003e00);
  setImage<uint8_t>(Shape::Line, {1, 1, 1}, {10, 128, 255, 51},
                    {Kind::Unsigned, 8, 4});
  sampler.isSRGB = true;
  EXPECT_THAT(run(fetch), ElementsAre(FloatNear(0.0030353, 1e-7),
                                      FloatNear(0.2158605, 1e-7), 1, 0.2F));
}

TEST_F(TextureTest, Mipmaps) {
  setImage(Shape::Line, {4, 1, 1}, {1, 2, 3, 4});
  addLevel<float>({10, 20});
  addLevel<float>({100});
  sampler.hasNormalizedCoordinates = true;
  EXPECT_EQ(tex("base.1d", "0.6"), 3);
  EXPECT_EQ(tex("level.1d", "0.6", ", 0.75"), 20);
  EXPECT_EQ(tex("level.1d", "0.6", ", 9.0"), 100);
  EXPECT_EQ(tex("grad.1d", "0.6", ", {0.1}, {-0.5}"), 20);
  EXPECT_EQ(tex("grad.1d", "0.6", ", {0.0}, {0.0}"), 3);
  sampler.levelFilter = linear;
  sampler.levelBias = 1;
  EXPECT_EQ(tex("level.1d", "0.6", ", 0.25"), 40);
  sampler.maxLevel = 0.5;
  EXPECT_EQ(tex("level.1d", "0.6", ", 0.25"), 11.5);
  EXPECT_THAT(run<int>("txq.width.b32 a, [t]; txq.level.width.b32 b, [t], 1;"
                       "txq.num_mipmap_levels.b32 c, [t];"
                       "txq.addr_mode_0.b32 d, [t]"),
              ElementsAre(4, 2, 3, 3));
  EXPECT_THAT(getError("txq.level.width.b32 b, [t], 3"),
              HasSubstr("no level 3"));
  sampler.maxAnisotropy = 4;
  EXPECT_THAT(getError("tex.grad.1d.v4.f32.f32 $, [t, {a}], {0.0}, {0.0}"),
              HasSubstr("anisotropic"));
}

TEST_F(TextureTest, Cubes) {
  // Texel i of face f is 10 f + i.
  std::vector<float> texels(24);
  for (unsigned face = 0; face < 6; ++face)
    for (unsigned i = 0; i < 4; ++i)
      texels[4 * face + i] = 10 * face + i;
  setImage(Shape::Cube, {2, 2, 1}, texels);
  EXPECT_EQ(tex("cube", "2.0, 1.0, -1.0, 0.0"), 1);
  EXPECT_EQ(tex("cube", "-2.0, 1.0, -1.0, 0.0"), 10);
  EXPECT_EQ(tex("cube", "1.0, 2.0, -1.0, 0.0"), 21);
  EXPECT_EQ(tex("cube", "1.0, -2.0, -1.0, 0.0"), 33);
  EXPECT_EQ(tex("cube", "1.0, -1.0, 2.0, 0.0"), 43);
  EXPECT_EQ(tex("cube", "1.0, -1.0, -2.0, 0.0"), 52);

  sampler.filter = linear;
  EXPECT_EQ(tex("cube", "2.0, 1.0, 2.0, 0.0"), 41);
  sampler.isSeamless = true;
  EXPECT_EQ(tex("cube", "2.0, 1.0, 2.0, 0.0"), (41 + 0) / 2.F);
  EXPECT_EQ(tex("cube", "2.0, -2.0, -1.0, 0.0"), (3 + 33) / 2.F);
  EXPECT_FLOAT_EQ(tex("cube", "1.0, 1.0, 1.0, 0.0"), (0 + 23 + 41) / 3.F);
  // A surface takes a face as a layer.
  EXPECT_EQ(run("suld.b.a2d.b32.trap a, [s, {5, 4, 1, 0}]")[0], 53);
}

TEST_F(TextureTest, GathersAndComparesDepths) {
  setImage(Shape::Plane, {2, 2, 1}, {1, 10, 2, 20, 3, 30, 4, 40},
           {Kind::Float, 32, 2});
  EXPECT_THAT(run("tld4.g.2d.v4.f32.f32 $, [t, {1.0, 1.0}]"),
              ElementsAre(30, 40, 20, 10));
  std::string compare = "tld4.r.2d.v4.f32.f32 $, [t, {1.0, 1.0}], 3.0";
  EXPECT_THAT(getError(compare), HasSubstr("no test to compare a depth with"));
  sampler.depthTest = Sampler::DepthTest::LessOrEqual;
  EXPECT_THAT(run(compare), ElementsAre(1, 1, 0, 0));
  sampler.filter = linear;
  EXPECT_EQ(tex("2d", "1.0, 1.0", ", 3.5"), 0.25);
}

TEST_F(TextureTest, SurfaceBoundaries) {
  setImage<int>(Shape::Plane, {2, 2, 1}, {1, 2, 3, 4}, {Kind::Signed});
  EXPECT_THAT(run<int>("suld.b.2d.v2.b32.trap {a, b}, [s, {0, 1}];"
                       "suld.b.2d.b32.clamp c, [s, {40, -3}]; mov.b32 d, 9;"
                       "suld.b.2d.b32.zero d, [s, {8, 0}]"),
              ElementsAre(3, 4, 2, 0));
  EXPECT_THAT(run<int>("sust.b.2d.b32.zero [s, {0, 2}], {7};"
                       "sust.b.2d.b32.clamp [s, {4, 2}], {8};"
                       "tld4.r.2d.v4.s32.f32 $, [t, {1.0, 1.0}]"),
              ElementsAre(3, 8, 2, 1));
  EXPECT_THAT(getError("suld.b.2d.b32.trap a, [s, {8, 0}]"),
              HasSubstr("out-of-bounds surface read of 4 bytes at byte 8"));
  EXPECT_THAT(getError("sust.b.2d.b32.zero [s, {1, 0}], {a}"),
              HasSubstr("misaligned surface write"));
}

TEST_F(TextureTest, SurfaceFormatsAndReductions) {
  setImage<int>(Shape::Line, {4, 1, 1}, {5, 5, 5, 5}, {Kind::Signed});
  EXPECT_THAT(run<int>("sured.b.add.1d.u32.trap [s, {0}], 2;"
                       "sured.b.min.1d.u32.trap [s, {4}], -1;"
                       "sured.p.min.1d.b32.trap [s, {2}], -1;"
                       "sured.b.or.1d.b32.trap [s, {12}], 8;"
                       "suld.b.1d.v4.b32.trap $, [s, {0}]"),
              ElementsAre(7, 5, -1, 13));
  std::string load = "; suld.b.1d.b32.trap a, [s, {4}]";
  setImage<int>(Shape::Line, {2, 1, 1}, {0, 0}, {Kind::Signed, 8, 4});
  EXPECT_EQ(run<uint32_t>("sust.p.1d.v4.b32.trap [s, {1}], {1, -2, 300, -300}" +
                          load)[0],
            0x807ffe01);
  image.format = {Kind::Float, 16, 2};
  EXPECT_EQ(run<uint32_t>("mov.f32 a, 1.5; mov.f32 b, -2.0;"
                          "sust.p.1d.v2.b32.trap [s, {1}], {a, b}" +
                          load)[0],
            0xc0003e00);
}

TEST_F(TextureTest, Handles) {
  setImage(Shape::Line, {1, 1, 1}, {1, 2, 3}, {}, 3);
  EXPECT_THAT(run<int>("istypep.texref p, t; selp.b32 a, 1, 0, p;"
                       "istypep.texref p, s; selp.b32 b, 1, 0, p;"
                       "istypep.surfref p, s; selp.b32 c, 1, 0, p;"
                       "suq.array_size.b32 d, [s]"),
              ElementsAre(1, 0, 1, 3));
  EXPECT_THAT(getError("txq.width.b32 a, [s]"),
              HasSubstr("is no texture, but a surface"));
  EXPECT_THAT(getError("txq.width.b32 a, [w]"), HasSubstr("0x0 is no texture"));
  uint64_t texture = cantFail(device.createTexture(image, sampler));
  cantFail(device.destroyTexture(texture));
  EXPECT_THAT(llvm::toString(device.destroyTexture(texture)),
              HasSubstr("has been destroyed"));
}

TEST_F(TextureTest, RefusesBadDescriptions) {
  setImage<int>(Shape::Plane, {2, 2, 1}, {1, 2, 3, 4}, {Kind::Signed});
  auto getRefusal = [&](auto change) {
    Image changed = image;
    change(changed);
    return llvm::toString(device.createSurface(changed).takeError());
  };
  EXPECT_THAT(getRefusal([](Image &i) { i.size[1] = 3; }),
              HasSubstr("cannot lie in 24 bytes"));
  EXPECT_THAT(getRefusal([](Image &i) { i.size[0] = 3; }),
              HasSubstr("a pitch of 8 bytes is too small"));
  EXPECT_THAT(getRefusal([](Image &i) { i.size[2] = 2; }),
              HasSubstr("cannot have the size"));
  EXPECT_THAT(getRefusal([](Image &i) { i.format.channels = 3; }),
              HasSubstr("1, 2 or 4 channels"));
  EXPECT_THAT(getRefusal([](Image &i) { i.levels.clear(); }),
              HasSubstr("from 1 to 2 levels"));
  sampler.filter = linear;
  EXPECT_THAT(getError("ret"), HasSubstr("read as floats"));
}
