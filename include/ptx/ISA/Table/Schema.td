//===- Schema.td - Record classes of the ISA table ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/isa-table.md defines the notation of the string fields.
//
//===----------------------------------------------------------------------===//

/// The base of Requires, Needs and Removed.
class Rule<string ruleKind, string when, string platforms, string words> {
  string kind = ruleKind;
  string condition = when;
  string availability = platforms;
  string text = words;
}

/// A bit of ISA::Effects.
class Effect<string name> {
  string flag = name;
  string condition = "";
}

/// A named set of modifiers, such as ".rn .rz .rm .rp". A member may be another
/// group. The rules apply to every form that has a slot naming this group.
class Group<string memberList, list<Rule> groupRules = []> {
  string members = memberList;
  list<Rule> rules = groupRules;
  bit ordered = false;
}

/// Slots that take members of such a group keep their order in the text. All
/// other modifiers may be written in any order.
class OrderedGroup<string memberList, list<Rule> groupRules = []>
    : Group<memberList, groupRules> {
  let ordered = true;
}

/// Such a group is also a C++ enumeration of its name.
class EnumGroup<string memberList> : Group<memberList>;

/// One mnemonic, named as the manual names it. Each becomes one op.
class Instruction<string name, string text> {
  string mnemonic = name;
  string summary = text;
  /// The title of the manual's chapter.
  string chapter = ?;
  /// The start of the mnemonic that ptxas reads as one token. Its other
  /// segments may stand anywhere, so each form lists them among its modifiers.
  string stem = name;
  /// How the mnemonic is usually written, `*` being the first modifier.
  string pattern = name;
  /// The op has successors or a callee, so the dialect defines it by hand.
  bit hasCustomOp = false;
  /// Instructions that start, fence, group or await the same asynchronous
  /// results share this name.
  string asyncFamily = "";
}

/// A section of NVIDIA's manual, and the instructions that it describes.
class ManualSection<string name, list<Instruction> instructions> {
  string anchor = name;
  list<Instruction> described = instructions;
}

/// One line of an instruction's syntax.
class Form<Instruction inst, string modifierSlots, string operandList,
           string since = "1.0", list<Rule> formRules = []> {
  Instruction instruction = inst;
  string modifiers = modifierSlots;
  string operands = operandList;
  string availability = since;
  list<Rule> rules = formRules;
  list<Effect> effects = [];
  /// Where ptxas and the manual differ, the row follows ptxas and says how.
  string deviation = "";
  /// The pinned ptxas does not know this form; only the manual vouches for it.
  bit manualOnly = false;
  /// Exchanging the first two sources changes no bit of the result.
  bit commutative = false;
  /// The second source for which the result is the first; -1 is all ones. The
  /// form has one only in the chains for which `neutralCondition` holds.
  list<int> neutral = [];
  string neutralCondition = "";
  /// An ISA::Primitive.
  string primitive = "None";
  /// No result, read as unsigned, is greater than this expression.
  string maxResult = "";
}

/// Gives a form its effects: `def : Form<...>, Does<[Convergent]>;`.
class Does<list<Effect> formEffects> {
  list<Effect> effects = formEffects;
}

class Commutative {
  bit commutative = true;
}

class Neutral<int value, string when = ""> {
  list<int> neutral = [value];
  string neutralCondition = when;
}

class Is<string operation> {
  string primitive = operation;
}

class AtMost<string bound> {
  string maxResult = bound;
}

/// To these instructions, `modifier` means the same as `usualModifier`, or as
/// leaving it out if that is empty.
class Synonym<string modifier, string usualModifier, list<Instruction> insts> {
  string name = modifier;
  string usual = usualModifier;
  list<Instruction> instructions = insts;
}

class Deviates<string how> {
  string deviation = how;
}

/// `condition` must hold; `message` states the rule to the user.
class Requires<string condition, string message>
    : Rule<"Requires", condition, "", message>;

/// If `condition` holds, the module must have one of `platforms`. `subject`
/// names the feature, by default as the modifiers that the condition mentions.
class Needs<string condition, string platforms, string subject = "">
    : Rule<"Needs", condition, platforms, subject>;

/// If `condition` holds, the module must have none of `platforms`.
class Removed<string condition, string platforms, string advice>
    : Rule<"Removed", condition, platforms, advice>;

// Effects beyond the accesses that address operands declare.

/// Threads of a warp or larger group execute it together.
def Convergent : Effect<"Convergent">;
/// Each execution counts: it may not be dropped, merged or speculated.
def Volatile : Effect<"Volatile">;
/// Memory accesses may not move across it. Implies Volatile.
def Ordering : Effect<"Ordering">;
/// It reaches memory that no address operand names, as through a descriptor.
def ReadsMemory : Effect<"ReadsMemory">;
def WritesMemory : Effect<"WritesMemory">;
def ReadsCarry : Effect<"ReadsCarry">;
def WritesCarry : Effect<"WritesCarry">;
/// Its destination registers are valid only after a wait of its family.
def AsyncResult : Effect<"AsyncResult">;
/// It completes such registers: all of them, or if it has a count, those of all
/// but that many of the newest groups.
def AwaitsResults : Effect<"AwaitsResults">;
/// The instructions of its family since the last such one become a group.
def ClosesGroup : Effect<"ClosesGroup">;
/// The registers of such an instruction must be written before this one.
def FencesRegisters : Effect<"FencesRegisters">;
/// The thread does not go on to the next instruction.
def EndsThread : Effect<"EndsThread">;

/// An effect that only some chains of a form have.
class When<string when, Effect effect> : Effect<effect.flag> {
  let condition = when;
}
