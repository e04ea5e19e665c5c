//===- Targets.td - PTX versions and targets ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

def Versions {
  list<string> released = [
    "1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "2.0", "2.1", "2.2", "2.3",
    "3.0", "3.1", "3.2", "4.0", "4.1", "4.2", "4.3", "5.0",
    "6.0", "6.1", "6.2", "6.3", "6.4", "6.5",
    "7.0", "7.1", "7.2", "7.3", "7.4", "7.5", "7.6", "7.7", "7.8",
    "8.0", "8.1", "8.2", "8.3", "8.4", "8.5", "8.6", "8.7", "8.8",
    "9.0", "9.1", "9.2", "9.3", "9.4"
  ];
}

class Target<int written, string since, string letter = ""> {
  string name = "sm_" # written # letter;
  /// The chip's present number; a family is the chips that share `number / 10`.
  int number = written;
  string suffix = letter;
  string version = since;
  /// ptxas takes it, but no current manual lists it: never suggest it.
  bit obscure = false;
}

/// A chip with its family-specific and architecture-specific targets.
multiclass Chip<int written, string since, string familySince = since> {
  def : Target<written, since>;
  def : Target<written, familySince, "f">;
  def : Target<written, since, "a">;
}

def : Target<10, "1.0">;
def : Target<11, "1.0">;
def : Target<12, "1.2">;
def : Target<13, "1.2">;
def : Target<20, "2.0">;
let obscure = true in
def : Target<21, "2.0">;
def : Target<30, "3.0">;
def : Target<32, "4.0">;
def : Target<35, "3.1">;
def : Target<37, "4.1">;
def : Target<50, "4.0">;
def : Target<52, "4.1">;
def : Target<53, "4.2">;
def : Target<60, "5.0">;
def : Target<61, "5.0">;
def : Target<62, "5.0">;
def : Target<70, "6.0">;
def : Target<72, "6.1">;
def : Target<75, "6.3">;
def : Target<80, "7.0">;
let obscure = true in
def : Target<82, "6.2">;
def : Target<86, "7.1">;
def : Target<87, "7.4">;
def : Target<88, "9.0">;
def : Target<89, "7.8">;
def : Target<90, "7.8">;
def : Target<90, "8.0", "a">;
defm : Chip<100, "8.6", "8.8">;
defm : Chip<103, "8.8">;
defm : Chip<107, "9.4">;
// PTX 9.0 renamed sm_101 to sm_110.
let number = 110, obscure = true in
defm : Chip<101, "8.6", "8.8">;
defm : Chip<110, "9.0">;
defm : Chip<120, "8.7", "8.8">;
defm : Chip<121, "8.8">;
