//===- Comparison.td - Comparison and selection ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Comparison and selection" in {
  def Set : Instruction<"set", "Compares two values, giving a number">;
  def Setp : Instruction<"setp", "Compares two values, giving predicates">;
  def Selp : Instruction<"selp", "Chooses a value by a predicate">;
  def Slct : Instruction<"slct", "Chooses a value by the sign of a third">;
}

def UnsignedComparison : Group<"Comparison .lo .ls .hi .hs">;
def FloatComparison
    : Group<"Comparison .equ .neu .ltu .leu .gtu .geu .num .nan">;

def : Synonym<"lo", "lt", [Set, Setp]>;
def : Synonym<"ls", "le", [Set, Setp]>;
def : Synonym<"hi", "gt", [Set, Setp]>;
def : Synonym<"hs", "ge", [Set, Setp]>;

def SetResultType : Group<"Int32Type .f32 .f16 .bf16",
                          [Needs<".f16", "4.2 sm_53">,
                           Needs<".bf16", "7.8 sm_90">]>;
def SelectableType : Group<"BitType IntType .f32 .f64">;

def BrainTypeNeedsPredicateRegister
    : Requires<"!BrainType || !isimm(c)",
               "with '.bf16' or '.bf16x2', 'c' must be a register">;

class SetForm<string cmp, string types, string since = "1.0",
              list<Rule> formRules = []>
    : Form<Set, "cmp=" # cmp # " BoolOperation? " # types,
           "out d: dtype, a: stype, b: stype, c: pred if (BoolOperation)",
           since, !listconcat(formRules, [BrainTypeNeedsPredicateRegister])>;

def SetFtzExcludesBf16
    : Requires<"!.ftz || dtype != .bf16",
               "a '.bf16' result does not take '.ftz'">;

def : SetForm<"Equality", "dtype=SetResultType stype=BitType">;
def : SetForm<"Comparison", "dtype=SetResultType stype=SignedType">;
def : SetForm<"UnsignedComparison", "dtype=SetResultType stype=UnsignedType">,
      Deviates<"ptxas takes '.lo' to '.hs' for half-precision results too.">;
def : SetForm<"FloatComparison", ".ftz? dtype=SetResultType stype=.f32", "1.0",
              [SetFtzExcludesBf16, FtzNeedsPtx14]>;
def : SetForm<"FloatComparison", "dtype=SetResultType stype=.f64">;

def : SetForm<"FloatComparison",
              ".ftz? dtype=.f16|.bf16|.u16|.s16|Int32Type stype=.f16",
              "4.2 sm_53",
              [SetFtzExcludesBf16, Needs<"IntType", "6.5">,
               Needs<".bf16", "7.8 sm_90">]>;
def : SetForm<"FloatComparison", ".ftz? dtype=.f16x2|Int32Type stype=.f16x2",
              "4.2 sm_53", [Needs<"Int32Type", "6.5">]>;
def : SetForm<"FloatComparison", "dtype=.bf16|.u16|.s16|Int32Type stype=.bf16",
              "7.8 sm_90">,
      Deviates<"ptxas also takes a '.bf16' result.">;
def : SetForm<"FloatComparison", "dtype=.bf16x2|Int32Type stype=.bf16x2",
              "7.8 sm_90">;

def : Form<Set, "cmp=Comparison t=.s8x4|.s16x2", BinaryOperands, "9.4 sm_107f">;
def : Form<Set, "cmp=UnsignedComparison t=.u8x4|.u16x2", BinaryOperands,
           "9.4 sm_107f">;

class SetpForm<string cmp, string types, string since,
               list<Rule> formRules = [], string results = "out p: sink pred">
    : Form<Setp, "cmp=" # cmp # " BoolOperation? " # types,
           results # ", a: t, b: t, c: pred if (BoolOperation)", since,
           !listconcat(formRules, [BrainTypeNeedsPredicateRegister])>;

def SetpKeepsOneResult
    : Requires<"!issink(p) || !issink(q)", "only one of 'p|q' may be '_'">;

class SetpPairForm<string cmp, string types, string since = "1.0",
                   list<Rule> formRules = []>
    : SetpForm<cmp, types, since, !listconcat(formRules, [SetpKeepsOneResult]),
               "out p: sink pred | out q?: sink pred">;

def : SetpPairForm<"Equality", "t=BitType">, Is<"Compare">;
def : SetpPairForm<"Comparison", "t=SignedType">, Is<"Compare">;
def : SetpPairForm<"UnsignedComparison", "t=UnsignedType">, Is<"Compare">;
def : SetpPairForm<"FloatComparison", ".ftz? t=.f32", "1.0", [FtzNeedsPtx14]>;
def : SetpPairForm<"FloatComparison", "t=.f64">;

def : SetpForm<"FloatComparison", ".ftz? t=.f16", "4.2 sm_53">;
def : SetpForm<"FloatComparison", "t=.bf16", "7.8 sm_90">;
let deviation = "ptxas does not require the second predicate." in {
  def : SetpPairForm<"FloatComparison", ".ftz? t=.f16x2", "4.2 sm_53">;
  def : SetpPairForm<"FloatComparison", "t=.bf16x2", "7.8 sm_90">;
}

def : Form<Selp, "t=SelectableType", "out d: t, a: t, b: t, c: pred">,
      Is<"Select">;

defvar SlctOperands = "out d: dtype, a: dtype, b: dtype, c: ctype";

def : Form<Slct, "dtype=SelectableType ctype=.s32", SlctOperands>;
def : Form<Slct, ".ftz? dtype=SelectableType ctype=.f32", SlctOperands, "1.0",
           [FtzNeedsPtx14]>;
