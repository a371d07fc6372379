# Third-party libraries. An installed package is used first; what is missing is put into .deps/.
#
# Sets STREAMS_TOOLS (streamscope, the grader and timelines can be built) and makes the
# targets streams::fmt, streams::json, streams::simdjson and streams::z.

include(Fetch)

option(STREAMS_IGNORE_INSTALLED "Use .deps/ even where a library is installed" OFF)

# Makes `target` from the installed package `name`, or from its fetched headers.
macro(_streams_header_library name version target)
  if(NOT STREAMS_IGNORE_INSTALLED)
    find_package(${name} ${version} CONFIG QUIET)
  endif()
  if(NOT TARGET ${target})
    streams_fetch(${name} ${ARGN} FOLDER usr)
    if(${name}_DIRECTORY)
      add_library(${target} INTERFACE IMPORTED)
      target_include_directories(${target} INTERFACE "${${name}_DIRECTORY}/include")
    endif()
  endif()
endmacro()

# Makes streams::<name> from a C library, installed or else fetched, if it can be had.
function(_streams_c_library name header package)
  if(NOT STREAMS_IGNORE_INSTALLED)
    find_path(STREAMS_${name}_INCLUDE ${header})
    find_library(STREAMS_${name}_LIBRARY ${name})
  endif()
  if(NOT STREAMS_${name}_INCLUDE OR NOT STREAMS_${name}_LIBRARY)
    streams_fetch(lib${name} PACKAGE ${package} FOLDER usr)
    find_path(STREAMS_${name}_INCLUDE ${header} PATHS "${lib${name}_DIRECTORY}/include" NO_DEFAULT_PATH)
    find_library(STREAMS_${name}_LIBRARY lib${name}.a PATHS "${lib${name}_DIRECTORY}/lib"
                 PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu NO_DEFAULT_PATH)
  endif()
  if(STREAMS_${name}_INCLUDE AND STREAMS_${name}_LIBRARY)
    add_library(streams::${name} INTERFACE IMPORTED)
    target_include_directories(streams::${name} INTERFACE "${STREAMS_${name}_INCLUDE}")
    target_link_libraries(streams::${name} INTERFACE "${STREAMS_${name}_LIBRARY}")
  endif()
endfunction()

_streams_c_library(z zlib.h zlib1g-dev)
include(Simdjson)
_streams_header_library(nlohmann_json 3.10 nlohmann_json::nlohmann_json PACKAGE nlohmann-json3-dev
  URL https://github.com/nlohmann/json/archive/v3.11.3.tar.gz
  SHA256 0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
_streams_header_library(CLI11 2.1 CLI11::CLI11 PACKAGE libcli11-dev
  URL https://github.com/CLIUtils/CLI11/archive/v2.4.2.tar.gz
  SHA256 f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
_streams_header_library(fmt 8 fmt::fmt-header-only PACKAGE libfmt-dev
  URL https://github.com/fmtlib/fmt/archive/10.2.1.tar.gz
  SHA256 1250e4cc58bf06ee631567523f48848dc4596133e163f02615c97f78bab6c811)

if(TARGET nlohmann_json::nlohmann_json AND TARGET CLI11::CLI11 AND TARGET fmt::fmt-header-only
   AND TARGET streams::simdjson AND TARGET streams::z)
  set(STREAMS_TOOLS ON)
  # fmt is used header-only so that an installed streamscope needs no shared library.
  add_library(streams::fmt INTERFACE IMPORTED)
  target_link_libraries(streams::fmt INTERFACE fmt::fmt-header-only)
  target_compile_definitions(streams::fmt INTERFACE FMT_HEADER_ONLY=1)
  add_library(streams::json INTERFACE IMPORTED)
  target_link_libraries(streams::json INTERFACE nlohmann_json::nlohmann_json)
else()
  set(STREAMS_TOOLS OFF)
  message(NOTICE "Timelines, streamscope and grading are off: install nlohmann-json3-dev, "
                 "libcli11-dev, libfmt-dev, libsimdjson-dev and zlib1g-dev (or go online), "
                 "then run `make clean`.")
endif()

if(STREAMS_TOOLS)
  _streams_c_library(minizip minizip/unzip.h libminizip-dev)
  _streams_c_library(csv csv.h libcsv-dev)
  _streams_c_library(sqlite3 sqlite3.h libsqlite3-dev) # Only for traces of Nsight Systems.
endif()
# Only the grading of a class needs these.
if(TARGET streams::minizip AND TARGET streams::csv)
  add_library(streams::zip_and_csv INTERFACE IMPORTED)
  target_link_libraries(streams::minizip INTERFACE streams::z)
  target_link_libraries(streams::zip_and_csv INTERFACE streams::minizip streams::csv)
endif()

if(STREAMS_TESTS AND NOT STREAMS_IGNORE_INSTALLED)
  find_package(GTest 1.11 CONFIG QUIET)
endif()
if(STREAMS_TESTS AND NOT TARGET GTest::gmock_main)
  streams_fetch(googletest PACKAGE googletest FOLDER usr/src/googletest
    URL https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz
    SHA256 8ad598c73ad796e0d8280b082cebd82a630d73e73cd3c70057938a6501bba5d7)
endif()
