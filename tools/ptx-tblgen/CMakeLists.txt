ptx_add_tool(ptx-tblgen
  Constants.cpp
  FormEmitter.cpp
  NameEmitter.cpp
  Notation.cpp
  Vocabulary.cpp
  ptx-tblgen.cpp

  LINK_LIBS
  LLVMSupport
  LLVMTableGen
)
