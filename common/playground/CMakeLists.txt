# The site's playground. Its engine is built for this machine only to be tested; web/ builds it for a browser.
if(NOT STREAMS_TOOLS)
  return()
endif()

set(CARDS "")
foreach(card "reference=H100" "h200=H200" "t4=T4 (estimated)" "geforce=RTX 4070 (estimated)"
             "laptop=Laptop, narrow link (estimated)" "one-copy-engine=H100 with one copy engine")
  string(REGEX MATCH "(.*)=(.*)" card "${card}")
  cmake_path(SET file NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../model/profiles/${CMAKE_MATCH_1}.profile")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  string(APPEND CARDS "{\"${CMAKE_MATCH_2}\", R\"profile(${text})profile\"},\n")
endforeach()
configure_file(src/cards.hpp.in cards.hpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
streams_add_library(playground SOURCES ${sources} LIBRARIES streams::analyze
                    PRIVATE_LIBRARIES streams::overlay streams::fmt)
target_include_directories(streams_playground PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(streams_playground PROPERTIES EXCLUDE_FROM_ALL ON)

if(EMSCRIPTEN)
  return()
endif()

# playground_engine makes playground/engine.js in the build tree, where Emscripten is on the PATH.
find_program(STREAMS_EMCMAKE emcmake)
if(NOT STREAMS_EMCMAKE)
  add_custom_target(playground_engine)
else()
  get_target_property(fmt_folders fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
  include(ExternalProject)
  ExternalProject_Add(playground_engine
    SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/web" BINARY_DIR "${PROJECT_BINARY_DIR}/playground"
    CMAKE_COMMAND "${STREAMS_EMCMAKE}" "${CMAKE_COMMAND}"
    CMAKE_ARGS --log-level=NOTICE "-DFMT_FOLDER=${fmt_folders}/fmt"
    BUILD_COMMAND "${CMAKE_COMMAND}" --build . --target engine
    BUILD_ALWAYS ON INSTALL_COMMAND "" EXCLUDE_FROM_ALL ON)
endif()
