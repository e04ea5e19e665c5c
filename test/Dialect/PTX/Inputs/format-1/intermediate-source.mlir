module {
  ptx.module version "9.4" target "sm_80" address_size 64 attributes {ptx.layout = "// The directives of PTX 9.3 and 9.4.\0A_ _\0A_\0A_ _\0A|"} {
    ptx.kernel @k() language("ptx", 7) minperctamemory(2048) attributes {ptx.layout = "\0A___ __ _ __ `0x7` _ _\0A_\0A|_\0A"} {
      %base = ptx.reg "base" {ptx.layout = "    _ _ __\0A"} : !ptx.reg<b64>
      ptx.loc [1, 2, 3] {ptx.layout = "    _ _ _ _\0A"}
      ptx.loc_intermediate [2, 16, 6] {ptx.layout = "    _ _ `0x10` _\0A"}
      ptx.mov "u64" %base, sreg("perctamemoryoffset") attributes {ptx.layout = "    __ __ __\0A"} : (!ptx.reg<b64>)
      ptx.end
    }
    ptx.file 1 "k.cu" {ptx.layout = "_ _ _\0A"}
    ptx.file 2 "k.ir" {ptx.layout = "_ _ _\0A"}
    ptx.intermediate_source [#ptx.code_block<"TileIR", 2, "\0A            entry @k() { \22unbalanced /* {\0A        ">] {ptx.layout = "_ _\0A    _ _\0A        __ _\0A        __ _\0A        _\0A    _\0A_\0A"}
    ptx.section ".debug_loc" attributes {ptx.layout = "_ _ _| _\0A"} {
      ptx.data 8 [-1, 16] {ptx.layout = " _ __ `0x10`"}
      ptx.data 64 [-1] {ptx.layout = " _ `18446744073709551615`"}
      ptx.data_ref 32 ".debug_info" + 4 {ptx.layout = " _ ___"}
    }
  }
}

