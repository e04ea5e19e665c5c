module {
  ptx.module version "8.0" target "sm_80" attributes {ptx.layout = "_ _\0A_\0A|"} {
    ptx.kernel @k() attributes {ptx.layout = "___ __ _| _\0A"} {
      %r = ptx.reg "r" {ptx.layout = " _ _ __"} : !ptx.reg<b32>
      ptx.unknown "frobnicate.b32" %r, 1 attributes {ptx.layout = " __ __ __"} : (!ptx.reg<b32>)
      ptx.end
    }
  }
}

