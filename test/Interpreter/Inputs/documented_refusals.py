import subprocess

MODULE = """.version 9.4
.target {target}
.address_size 64
{declarations}
.shared .align 16 .b8 tile[512];
.entry k() {{
  .reg .pred p; .reg .b16 h; .reg .b32 r, s; .reg .f32 f; .reg .b64 d;
  {statement};
}}
"""


def check(refused, statement="ret", target="sm_107a", declarations=""):
    text = MODULE.format(**locals())
    done = subprocess.run(
        ["ptx-run", "--import-ptx", "--block=32", "-"], input=text, text=True, capture_output=True
    )
    if refused:
        assert done.returncode == 1 and refused in done.stderr, text + done.stderr
    else:
        assert done.returncode == 0, text + done.stderr


def check_pair(refused, running, modifier):
    check(f"with '.{modifier}'", refused)
    check(None, running)


COPY = "cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.mbarrier::report::"
check("per_16bytes::80'", f"{COPY}validity::per_16bytes::80 [tile], [d], 16, [tile]")
check_pair("cvt.rn.ue5m3x2.f32 h, f, f", "cvt.rn.satfinite.ue5m3x2.f32 h, f, f", "ue5m3x2")
MMA = "tcgen05.mma.cta_group::1.kind::"
check_pair(f"@p {MMA}ti16 [r], d, d, r, p", f"@p {MMA}f16 [r], d, d, r, p", "kind::ti16")
check("with '.decompress::lut::b'", f"{MMA}f8f6f4.decompress::lut::b [r], d, d, [r], r, p")
for name in "add", "sub":
    check_pair(
        f"{name}.bf16x2.f32x2.f32x2 r, d, d", f"{name}.rz.bf16x2.f32x2.f32x2 r, d, d", "bf16x2"
    )

for name in "envreg3", "pm0":
    check("does not have '%" + name, f"mov.b32 r, %{name}")
check(None, "mov.b32 r, %total_smem_size")

check("only as objects", "mov.u64 d, t", declarations=".global .texref t;")
check("with '.2dms'", "tex.2dms.v4.s32.s32 {r, s, _, _}, [d, {r, r, r, r}]")
check("with '.channel_order'", "txq.channel_order.b32 r, [d]")
check("does not define", "ld.u32 r, [x]", declarations=".extern .global .u32 x;")
check(None, "mov.u32 r, x", declarations=".extern .shared .b8 x[];")

MODULE = MODULE.replace("9.4", "2.3")
check("map_f64_to_f32", target="sm_12, map_f64_to_f32")
check("before sm_20", "add.f32 f, f, f", target="sm_13")
check(None, "add.f32 f, f, f", target="sm_20")
