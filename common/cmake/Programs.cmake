# CUDA programs, compiled from the same sources and flags for either back end.

# streams_add_cuda_program(name SOURCES file... [FLAGS nvcc-flag...] [LIBRARIES library...])
# A flag and its value are one word (--default-stream=per-thread) or two; -I is relative to the
# repository's root. -arch=sm_NN names the oldest GPU to compile for. Where the library of -lcublas
# or -lcuda is missing, LAB_MISSING_LIBRARY is defined in its place.
function(streams_add_cuda_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FLAGS;LIBRARIES")
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} Threads::Threads)
  _streams_keep_test_programs_out_of_bin(${name})

  set(flags "")
  foreach(flag IN LISTS arg_FLAGS)
    if(flag MATCHES "^-I(.+)")
      set(folder "${CMAKE_MATCH_1}")
      cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
      target_include_directories(${name} PRIVATE "${folder}")
    elseif(flag MATCHES "^-l(cublas|cuda)$")
      _streams_link_nvidia_library(${name} ${CMAKE_MATCH_1})
    elseif(flag MATCHES "^-arch=sm_([0-9]+)$" AND STREAMS_BACKEND STREQUAL "gpu")
      _streams_drop_older_architectures(${name} ${CMAKE_MATCH_1})
    elseif(NOT flag MATCHES "^-(O[0-3]|std=.*|arch=native|l(gomp|pthread))$") # the build settles these
      list(APPEND flags "${flag}")
    endif()
  endforeach()

  if(STREAMS_BACKEND STREQUAL "gpu")
    _streams_compile_with_nvcc(${name} "${arg_SOURCES}" "${flags}")
  else()
    _streams_compile_for_simulator(${name} "${arg_SOURCES}" "${flags}")
  endif()
endfunction()

function(_streams_link_nvidia_library name library)
  if(STREAMS_BACKEND STREQUAL "sim" AND library STREQUAL "cuda")
    # The simulator is its own driver.
  elseif(STREAMS_BACKEND STREQUAL "sim" AND (STREAMS_EIGEN_INCLUDE OR EXISTS "${STREAMS_DEPS_DIR}/eigen"))
    target_link_libraries(${name} PRIVATE streams::cublas)
  elseif(library STREQUAL "cublas" AND TARGET CUDA::cublas)
    target_link_libraries(${name} PRIVATE CUDA::cublas)
  elseif(library STREQUAL "cuda" AND TARGET CUDA::cuda_driver)
    # Lazily, so that the program still starts with a driver that lacks its newest calls.
    target_link_libraries(${name} PRIVATE CUDA::cuda_driver)
    target_link_options(${name} PRIVATE LINKER:-z,lazy)
  else()
    target_compile_definitions(${name} PRIVATE LAB_MISSING_LIBRARY)
  endif()
endfunction()

function(_streams_drop_older_architectures name oldest)
  set(kept "")
  foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
    if(architecture MATCHES "^([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL oldest)
      list(APPEND kept ${architecture})
    endif()
  endforeach()
  if(NOT kept)
    set(kept ${oldest})
  endif()
  set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES "${kept}")
endfunction()

function(_streams_compile_with_nvcc name sources flags)
  target_sources(${name} PRIVATE ${sources})
  list(JOIN STREAMS_WARNINGS "," host_warnings)
  list(JOIN flags " " words)
  # -g1 gives streamscope the file and line of each call.
  string(APPEND words " -Xcompiler=-g1,${host_warnings}")
  if(STREAMS_WERROR)
    string(APPEND words " --Werror=all-warnings")
  endif()
  set_target_properties(${name} PROPERTIES COMPILE_FLAGS "${words}")
  if(flags MATCHES "-fopenmp")
    target_link_libraries(${name} PRIVATE gomp)
  endif()
endfunction()

function(_streams_compile_for_simulator name sources flags)
  list(JOIN STREAMS_WARNINGS "," host_warnings)
  set(includes "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE shown)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.${stem}.o")
    add_custom_command(
      OUTPUT "${object}"
      COMMAND streams_simcc -c "${source}" -o "${object}" -MD -MF "${object}.d" -std=c++17 ${flags}
              -Xcompiler "${host_warnings}"
              "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
      DEPENDS "${source}" streams_simcc
      DEPFILE "${object}.d"
      COMMENT "Compiling ${shown} for the simulator"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${name} PRIVATE "${object}")
  endforeach()
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  get_target_property(type ${name} TYPE)
  if(NOT type STREQUAL "EXECUTABLE")
    return() # A library that named the runtime would not be compiled until that was.
  endif()
  target_link_libraries(${name} PRIVATE streams::sim)
  # As streamscope-simcc links: the runtime first, so that its own templates have no access hooks.
  target_link_options(${name} PRIVATE LINKER:--whole-archive "$<TARGET_FILE:streams_sim>"
                      LINKER:--no-whole-archive)
endfunction()
