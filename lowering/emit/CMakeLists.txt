sluice_library(SluiceEmit
  SOURCES DmaBinding.cpp EmitAffine.cpp EmitControl.cpp EmitFloat.cpp EmitInteger.cpp
          EmitMemory.cpp EmitTransfer.cpp EmitVector.cpp Emitter.cpp Entry.cpp FloatFormats.cpp
          Globals.cpp IndexForm.cpp Structure.cpp Translate.cpp Workspace.cpp
  LINK SluiceAllocate SluiceCodeGen SluiceLanes)
