# Two halves. inject/ is the library that the CUDA driver loads into a program; it needs CUPTI and
# nothing else. src/ starts that program and turns its journals into a trace; it needs no toolkit.

set(recorder_file libstreams_recorder.so)

if(STREAMS_TOOLS)
  # Apart from the rest, which a newcomer's first timeline then need not wait for.
  streams_add_library(source_lines SOURCES src/source_lines.cpp
                      LIBRARIES streams::support streams::trace PRIVATE_LIBRARIES streams::fmt)

  file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/source_lines\\.cpp$")
  streams_add_library(record SOURCES ${sources} LIBRARIES streams::source_lines
                      PRIVATE_LIBRARIES streams::fmt ${CMAKE_DL_LIBS})
  foreach(library streams_source_lines streams_record)
    target_compile_definitions(${library} PRIVATE STREAMS_RECORDER_FILE="${recorder_file}")
  endforeach()
  set_target_properties(streams_record PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
endif()

include(FindCupti.cmake)
if(NOT TARGET streams::cupti_headers)
  if(STREAMS_BACKEND STREQUAL "gpu")
    message(NOTICE "Recording is off: install CUDA 12.4 or later with CUPTI and NVTX "
                   "(cuda-cupti-dev, cuda-nvtx), then run `make clean`.")
  endif()
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS inject/*.cpp)
add_library(streams_recorder MODULE ${sources})
target_include_directories(streams_recorder PRIVATE include ../support/include ../trace/include)
target_link_libraries(streams_recorder PRIVATE streams::cupti_headers "${STREAMS_CUPTI_LIBRARY}"
                      Threads::Threads ${CMAKE_DL_LIBS})
# It is never unloaded, because CUPTI and the exit handlers keep pointers into it.
target_link_options(streams_recorder PRIVATE LINKER:-z,nodelete LINKER:-z,defs
                    LINKER:--enable-new-dtags)
# It brings its own C++ library: the program's, such as a Python distribution's, may be older.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
                OUTPUT_VARIABLE static_library OUTPUT_STRIP_TRAILING_WHITESPACE)
if(EXISTS "${static_library}" AND NOT STREAMS_SANITIZE)
  target_link_options(streams_recorder PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
endif()
cmake_path(GET STREAMS_CUPTI_LIBRARY PARENT_PATH cupti_folder)
set_target_properties(streams_recorder PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "${cupti_folder};/usr/local/cuda/extras/CUPTI/lib64;/usr/local/cuda/lib64")
if(STREAMS_TOOLS)
  add_dependencies(streams_record streams_recorder) # A tool that records is no use without it.
endif()

include(watch/Watcher.cmake OPTIONAL)
