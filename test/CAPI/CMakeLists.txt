ptx_add_tool(ptx-capi-test
  Attributes.c
  Builder.c
  Device.c
  InlineAsm.c
  Modules.c
  Types.c
  main.c

  LINK_LIBS
  MLIRCAPITransforms
  MLIRPTXCAPIDevice
)
set_target_properties(ptx-capi-test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(ptx-capi-test PRIVATE -Wstrict-prototypes)
