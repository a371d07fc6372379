# Device profiles: the library that reads and writes them, and the ones that are shipped.

set(profiles "${CMAKE_CURRENT_SOURCE_DIR}/../profiles")
file(READ "${profiles}/assumed.profile" assumed_text)
file(READ "${profiles}/reference.profile" reference_text)
configure_file(src/reference_text.hpp.in reference_text.hpp @ONLY)

file(GLOB shipped CONFIGURE_DEPENDS "${profiles}/*.profile")
foreach(profile IN LISTS shipped)
  cmake_path(GET profile FILENAME name)
  configure_file("${profile}" "${PROJECT_BINARY_DIR}/share/streamscope/profiles/${name}" COPYONLY)
endforeach()

streams_add_library(profile SOURCES src/keys.cpp src/load.cpp src/profile.cpp src/quartile.cpp
                    src/values.cpp LIBRARIES streams::support)
target_include_directories(streams_profile PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(streams_profile PRIVATE -Og) # It runs once, and every lesson waits for it.
