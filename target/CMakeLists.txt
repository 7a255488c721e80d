find_package(tomlplusplus REQUIRED)

set(profiles "")
foreach(profile base tiny wide)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/profiles/${profile}.toml)
  file(READ ${path} text)
  string(APPEND profiles "{\"${profile}\", R\"toml(${text})toml\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()
file(CONFIGURE OUTPUT Profiles.inc CONTENT "${profiles}" @ONLY)

sluice_library(SluiceTarget SOURCES Launch.cpp Target.cpp LINK tomlplusplus::tomlplusplus)
