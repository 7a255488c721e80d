find_library(SYSTEMC_LIBRARY systemc REQUIRED)

sluice_library(SluiceSystemC
  SOURCES AxiBridge.cpp DeviceModule.cpp Dram.cpp Interconnect.cpp IssModule.cpp Platform.cpp
          Protocol.cpp ProtocolChecker.cpp RtlModule.cpp TlmDriver.cpp
  LINK SluiceIss SluiceRtl ${SYSTEMC_LIBRARY})
# Debian builds SystemC as C++17, and the library checks that its users say the same.
target_compile_definitions(SluiceSystemC PUBLIC SC_CPLUSPLUS=201703L)
