//===- Video.td - Video ---------------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Video" in {
  def Vadd : Instruction<"vadd", "Sum of selected parts">;
  def Vsub : Instruction<"vsub", "Difference of selected parts">;
  def Vabsdiff
      : Instruction<"vabsdiff", "Absolute difference of selected parts">;
  def Vmin : Instruction<"vmin", "Minimum of selected parts">;
  def Vmax : Instruction<"vmax", "Maximum of selected parts">;
  def Vshl : Instruction<"vshl", "Left shift of selected parts">;
  def Vshr : Instruction<"vshr", "Right shift of selected parts">;
  def Vmad : Instruction<"vmad", "Multiply-add of selected parts">;
  def Vset : Instruction<"vset", "Comparison of selected parts">;
  def Vadd2 : Instruction<"vadd2", "Sum of half-word pairs">;
  def Vsub2 : Instruction<"vsub2", "Difference of half-word pairs">;
  def Vavrg2 : Instruction<"vavrg2", "Average of half-word pairs">;
  def Vabsdiff2
      : Instruction<"vabsdiff2", "Absolute difference of half-word pairs">;
  def Vmin2 : Instruction<"vmin2", "Minimum of half-word pairs">;
  def Vmax2 : Instruction<"vmax2", "Maximum of half-word pairs">;
  def Vset2 : Instruction<"vset2", "Comparison of half-word pairs">;
  def Vadd4 : Instruction<"vadd4", "Sum of four bytes">;
  def Vsub4 : Instruction<"vsub4", "Difference of four bytes">;
  def Vavrg4 : Instruction<"vavrg4", "Average of four bytes">;
  def Vabsdiff4
      : Instruction<"vabsdiff4", "Absolute difference of four bytes">;
  def Vmin4 : Instruction<"vmin4", "Minimum of four bytes">;
  def Vmax4 : Instruction<"vmax4", "Maximum of four bytes">;
  def Vset4 : Instruction<"vset4", "Comparison of four bytes">;
}

def VideoSecondaryOperation : Group<".add .min .max">;

defvar VideoTypes = "dtype=Int32Type atype=Int32Type btype=Int32Type";
defvar VideoComparison = "atype=Int32Type btype=Int32Type cmp=Comparison";

//===----------------------------------------------------------------------===//
// Scalar
//===----------------------------------------------------------------------===//

def VideoPart : Group<".b0 .b1 .b2 .b3 .h0 .h1">;

/// The result is written, combined with `c`, or merged into a part of `c`.
multiclass ScalarVideo<Instruction inst, string slots,
                       string result = "dtype"> {
  defvar d = "out d: " # result;
  defvar ab = ", a: atype select VideoPart?, b: btype select VideoPart?";
  defvar c = ", c: " # result;
  let availability = "2.0 sm_20" in {
    def : Form<inst, slots, !strconcat(d, ab)>;
    def : Form<inst, slots # " op2=VideoSecondaryOperation",
               !strconcat(d, ab, c)>;
    def : Form<inst, slots, !strconcat(d, " select VideoPart?", ab, c)>,
          Deviates<"ptxas does not require the selector of 'd'.">;
  }
}

foreach inst = [Vadd, Vsub, Vabsdiff, Vmin, Vmax] in
  defm : ScalarVideo<inst, VideoTypes # " .sat?">;
foreach inst = [Vshl, Vshr] in
  defm : ScalarVideo<inst, [{dtype=Int32Type atype=Int32Type btype=.u32 .sat?
                             mode=ClampOrWrap}]>;
defm : ScalarVideo<Vset, VideoComparison, "u32">;

// Negating both factors leaves the product as it is.
def : Form<Vmad, VideoTypes # " .po? .sat? scale=.shr7|.shr15?",
           [{out d: dtype, a: neg atype select VideoPart?,
             b: neg btype select VideoPart?, c: neg dtype}], "2.0 sm_20",
           [Requires<"negated(a) == negated(b) || !negated(c)",
                     "negate the product or 'c', but not both">,
            Requires<"!.po || (negated(a) == negated(b) && !negated(c))",
                     "with '.po', negate neither the product nor 'c'">]>;

//===----------------------------------------------------------------------===//
// SIMD
//===----------------------------------------------------------------------===//

/// Each of `prefixes`, followed by each digit below `limit`.
class AppendDigit<list<string> prefixes, int limit> {
  list<string> result = !listflatten(
      !foreach(prefix, prefixes, !foreach(i, !range(limit), prefix # i)));
}

/// The selectors that pick each of `lanes` lanes from the lanes of two sources.
class LaneSelectors<string prefix, int lanes>
    : Group<!interleave(!foldl([prefix], !range(lanes), selectors, lane,
                               AppendDigit<selectors, !mul(lanes, 2)>.result),
                        " ")>;

def VideoHalfWordLanes : LaneSelectors<".h", 2>;
def VideoHalfWordMask : Group<".h0 .h1 .h10">;
def VideoByteLanes : LaneSelectors<".b", 4>;
def VideoByteMask : Group<[{.b0 .b1 .b10 .b2 .b20 .b21 .b210 .b3 .b30 .b31 .b310
                            .b32 .b320 .b321 .b3210}]>;

class SimdVideo<Instruction inst, string slots, Group mask, Group lanes,
                string result = "dtype">
    : Form<inst, slots,
           "out d: " # result # " select " # mask # "?, " #
           "a: reg atype select " # lanes # "?, " #
           "b: reg btype select " # lanes # "?, " #
           "c: reg " # result, "3.0 sm_30">;

foreach inst = [Vadd2, Vsub2, Vavrg2, Vabsdiff2, Vmin2, Vmax2] in
  def : SimdVideo<inst, VideoTypes # " .sat|.add?", VideoHalfWordMask,
                  VideoHalfWordLanes>;
def : SimdVideo<Vset2, VideoComparison # " .add?", VideoHalfWordMask,
                VideoHalfWordLanes, "u32">;

foreach inst = [Vadd4, Vsub4, Vavrg4, Vabsdiff4, Vmin4, Vmax4] in
  def : SimdVideo<inst, VideoTypes # " .sat|.add?", VideoByteMask,
                  VideoByteLanes>;
def : SimdVideo<Vset4, VideoComparison # " .add?", VideoByteMask,
                VideoByteLanes, "u32">;
