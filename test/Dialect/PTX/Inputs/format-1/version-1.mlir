module {
  ptx.module version "1.4" target "sm_10" attributes {ptx.layout = "// What only early versions have.\0A_ _\0A_\0A|"} {
    ptx.global @shared_register {ptx.layout = "_ _ __"} : !ptx.reg<u32>
    ptx.global @"%g0" {ptx.layout = ", `%g<2>`_\0A"} : !ptx.reg<u32>
    ptx.global @"%g1" {ptx.layout = ""} : !ptx.reg<u32>
    ptx.global @scratch {ptx.layout = "\0A_ _ __\0A"} : !ptx.var<local u32>
    ptx.global @picture {ptx.layout = "_ _ __\0A"} : !ptx.var<tex u32>
    ptx.dwarf " .section .debug_info, \22\22, @progbits" {ptx.layout = "_\0A"}
    ptx.dwarf " .byte 0x01, 0x02" {ptx.layout = "_\0A"}
    ptx.kernel @k() attributes {ptx.layout = "___ _``\0A_\0A|_\0A"} {
      %g1 = ptx.symbol @"%g1" : !ptx.reg<u32>
      %shared_register = ptx.symbol @shared_register : !ptx.reg<u32>
      %scratch = ptx.symbol @scratch : !ptx.var<local u32>
      ptx.mov "u32" %g1, %shared_register attributes {ptx.layout = "    __ __ __\0A"} : (!ptx.reg<u32>, !ptx.reg<u32>)
      %0 = ptx.address %scratch : !ptx.var<local u32> -> !ptx.addr<local>
      ptx.st "local.u32" %0, %g1 attributes {ptx.layout = "    ___ ____ __\0A"} : (!ptx.addr<local>, !ptx.reg<u32>)
      ptx.exit attributes {ptx.layout = "    __\0A"} : ()
      ptx.end
    }
  }
}

