// RUN: ptx-opt %s --ptx-infer-target --verify-diagnostics

// expected-error @below {{no version and target have everything that this module uses}}
gpu.module @impossible {
  gpu.func @k() kernel {
    // expected-note @below {{needs sm_90a}}
    ptx.wgmma.fence "sync.aligned" : ()
    // expected-note @below {{'tcgen05.wait::ld.sync.aligned' needs sm_100f, sm_100a}}
    ptx.tcgen05.wait "ld.sync.aligned" : ()
    gpu.return
  }
}
