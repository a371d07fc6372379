# Builds every lessons/NN_name/main.cu with the flags of its own "Build:" lines, so that what a
# student types and what the course builds cannot drift apart.

# Sets STREAMS_LESSONS to the lessons' folder names, which are also their targets' names.
function(streams_add_lessons)
  _streams_add_lab_harness()
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/lessons"
       "${PROJECT_SOURCE_DIR}/lessons/*/main.cu")
  list(TRANSFORM sources REPLACE "/main.cu$" "" OUTPUT_VARIABLE lessons)
  foreach(lesson IN LISTS lessons)
    streams_add_lesson_programs(${lesson} ${lesson} "lessons/${lesson}/main.cu")
  endforeach()
  set(STREAMS_LESSONS ${lessons} PARENT_SCOPE)
endfunction()

# Builds `source` as `target` once for each Build line of `lesson`. A line that ends in
# "-o lesson03_per_thread" makes <target>_per_thread, which <target> depends on.
function(streams_add_lesson_programs lesson target source)
  set(original "${PROJECT_SOURCE_DIR}/lessons/${lesson}/main.cu")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
  file(STRINGS "${original}" lines REGEX "^/// Build: nvcc ")
  if(NOT lines)
    message(FATAL_ERROR "lessons/${lesson}/main.cu has no '/// Build: nvcc ...' line.")
  endif()
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "nvcc (.*) lessons/${lesson}/main.cu -o lesson[0-9]+([a-z_]*)$")
      message(FATAL_ERROR "Expected 'nvcc FLAGS lessons/${lesson}/main.cu -o lessonNN' in: ${line}")
    endif()
    set(suffix "${CMAKE_MATCH_2}")
    separate_arguments(flags UNIX_COMMAND "${CMAKE_MATCH_1}")
    streams_add_cuda_program(${target}${suffix} SOURCES "${source}" FLAGS ${flags}
                             LIBRARIES streams::lab_harness)
    if(suffix)
      add_dependencies(${target} ${target}${suffix})
    endif()
  endforeach()
endfunction()

# streams::lab_harness is common/lab with its harness compiled once instead of in every program.
function(_streams_add_lab_harness)
  add_library(streams_lab_harness STATIC)
  add_library(streams::lab_harness ALIAS streams_lab_harness)
  target_link_libraries(streams_lab_harness PUBLIC streams::lab)
  target_compile_definitions(streams_lab_harness INTERFACE LAB_SEPARATE_HARNESS)
  if(STREAMS_BACKEND STREQUAL "gpu")
    _streams_compile_with_nvcc(streams_lab_harness common/lab/src/harness.cu "")
  else()
    _streams_compile_for_simulator(streams_lab_harness common/lab/src/harness.cu "")
  endif()
endfunction()
