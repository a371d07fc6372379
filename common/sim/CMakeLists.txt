# The simulator: a stand-in CUDA runtime, the headers that programs see, and its compiler.

add_subdirectory(compiler)
add_subdirectory(cublas)

# Programs are compiled against this copy, which is where an installation has the headers too.
set(staged "${PROJECT_BINARY_DIR}/include/streamscope/sim")
function(stage_headers folder destination)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "${folder}/*")
  foreach(header IN LISTS headers)
    configure_file("${folder}/${header}" "${destination}/${header}" COPYONLY)
  endforeach()
endfunction()
stage_headers(include "${staged}")
stage_headers(device/include "${staged}")
stage_headers(cublas/include "${staged}")
# These build on a toolkit's headers, so programs see them only where there is one.
stage_headers(libraries/include "${staged}/libraries")
configure_file(../support/include/support/cuda_errors.h "${staged}/support/cuda_errors.h" COPYONLY)
foreach(file IN ITEMS toolchain.cmake nvcc.in)
  configure_file(cmake/${file} "${PROJECT_BINARY_DIR}/lib/streamscope/${file}" COPYONLY)
endforeach()

# Three translation units: two cores compile the first in the time of the other two.
file(GLOB host_sources CONFIGURE_DEPENDS src/*.cpp src/host/*.cpp src/hooks/*.cpp src/tracing/*.cpp device/src/*.cpp)
file(GLOB api_sources CONFIGURE_DEPENDS src/api/*.cpp src/gpu/*.cpp)
file(GLOB batch_sources CONFIGURE_DEPENDS device/src/batch/*.cpp src/memory/*.cpp)
foreach(group IN ITEMS host api batch)
  set_source_files_properties(${${group}_sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
# It defines symbols of the C library, so nothing that is compiled with it may call them.
set_source_files_properties(device/src/library_hooks.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "-fno-builtin;-U_FORTIFY_SOURCE")

# The archive also holds the libraries that it uses, so that a program links with this one file.
streams_add_library(sim
  SOURCES ${host_sources} ${api_sources} ${batch_sources}
          $<TARGET_OBJECTS:streams_model> $<TARGET_OBJECTS:streams_profile>
          $<TARGET_OBJECTS:streams_trace_core>
          $<TARGET_OBJECTS:streams_support>
  LIBRARIES Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE_LIBRARIES streams::model streams::trace_core)
target_include_directories(streams_sim PRIVATE device/include src)
# The simulator's compiler adds the staged headers itself, as system headers that it leaves alone.
set_target_properties(streams_sim PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
target_compile_options(streams_sim PRIVATE $<$<NOT:$<BOOL:${STREAMS_SANITIZE}>>:-O2>)
# Little of a run's time goes to this unit, and so it compiles a quarter sooner.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/streams_sim.dir/Unity/unity_api_cxx.cxx"
                            PROPERTIES COMPILE_OPTIONS -O1)
# Otherwise no function of position-independent code is inlined into another.
target_compile_options(streams_sim PRIVATE -fno-semantic-interposition)
# A wide load of fields that were just stored one by one stalls the processor.
target_compile_options(streams_sim PRIVATE -fno-tree-vectorize)
target_link_options(streams_sim INTERFACE -rdynamic) # traces name host functions by their symbols
set_target_properties(streams_sim PROPERTIES
  UNITY_BUILD_MODE GROUP ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/streamscope")
