# Builds engine.js with Emscripten: the model, the analysis and the timeline's data, as WebAssembly
# inside a classic script, which a page can load from a file.
cmake_minimum_required(VERSION 3.22)
project(Playground LANGUAGES CXX)

cmake_path(SET common NORMALIZE "${PROJECT_SOURCE_DIR}/../../")
include("${common}cmake/Targets.cmake")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-O2 -fwasm-exceptions -DNDEBUG -Wno-unused-command-line-argument)

# Only fmt's own folder is shown to the compiler: the one above it may hold the system's C library.
file(COPY "${FMT_FOLDER}" DESTINATION fmt)
add_library(streams::fmt INTERFACE IMPORTED GLOBAL)
target_include_directories(streams::fmt INTERFACE "${PROJECT_BINARY_DIR}/fmt")
target_compile_definitions(streams::fmt INTERFACE FMT_HEADER_ONLY=1)
# The reader of traces needs these, and is not built.
add_library(streams::simdjson INTERFACE IMPORTED GLOBAL)
add_library(streams::z INTERFACE IMPORTED GLOBAL)

set(STREAMS_TOOLS ON)
foreach(part support trace model analyze render overlay playground)
  add_subdirectory("${common}${part}" ${part} EXCLUDE_FROM_ALL)
endforeach()

# It needs Linux, and nothing here calls it.
set_source_files_properties("${common}support/src/process.cpp"
                            TARGET_DIRECTORY streams_support PROPERTIES HEADER_FILE_ONLY ON)

add_executable(engine engine.cpp)
target_link_libraries(engine PRIVATE streams::playground)
# A higher level would run wasm-opt, which is too old in the package from conda-forge.
target_link_options(engine PRIVATE -O1 -Wno-version-check -fwasm-exceptions --no-entry -sSINGLE_FILE -sMODULARIZE
                    -sEXPORT_NAME=loadPlaygroundEngine -sENVIRONMENT=web -sFILESYSTEM=0
                    -sALLOW_MEMORY_GROWTH -sEXPORTED_FUNCTIONS=_forms,_answer
                    -sEXPORTED_RUNTIME_METHODS=ccall)
