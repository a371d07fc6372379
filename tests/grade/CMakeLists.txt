# The grader, and every assignment through it. A new assignment or cheat is found by its folder.
if(NOT TARGET streams-grade)
  return()
endif()

file(GLOB rubrics CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/lessons"
     "${PROJECT_SOURCE_DIR}/lessons/*/assignment/rubric.json")
list(TRANSFORM rubrics REPLACE "/.*" "" OUTPUT_VARIABLE lessons)

# Grades `file` as a student would; the other arguments are those of streams_add_test.
function(add_grading name lesson file)
  streams_add_test(grade.${lesson}.${name}
                   COMMAND streams-grade grade ${lesson} "${file}" --backend ${STREAMS_BACKEND}
                           --course "${PROJECT_SOURCE_DIR}"
                           --progress "${CMAKE_CURRENT_BINARY_DIR}/progress/${name}"
                   ENVIRONMENT COLUMNS=1000 "CUDACXX=${CMAKE_CUDA_COMPILER}"
                   DEVICE TAKES_TURNS ${ARGN})
endfunction()

# The grader compiles these when it runs. This shows that nvcc takes them, with no GPU at hand.
function(compile_with_nvcc name folder)
  if(STREAMS_BACKEND STREQUAL "gpu")
    add_library(${name} OBJECT ${ARGN})
    target_include_directories(${name} PRIVATE "${folder}" "${PROJECT_SOURCE_DIR}/common/grade/include")
    target_link_libraries(${name} PRIVATE streams::lab)
    list(JOIN STREAMS_WARNINGS "," warnings)
    target_compile_options(${name} PRIVATE "-Xcompiler=-fopenmp,${warnings}"
                           "$<$<BOOL:${STREAMS_WERROR}>:--Werror=all-warnings>")
  endif()
endfunction()

compile_with_nvcc(assignment_harness . "${PROJECT_SOURCE_DIR}/common/grade/harness/harness.cu")

foreach(lesson IN LISTS lessons)
  set(folder "${PROJECT_SOURCE_DIR}/lessons/${lesson}/assignment")
  set(solutions "${CMAKE_CURRENT_SOURCE_DIR}/solutions/${lesson}")
  file(GLOB cheats CONFIGURE_DEPENDS "cheats/${lesson}/*.cu")
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cu" "${solutions}/*.cu")
  # Thrust takes long to compile, and a toolkit may come without cuBLAS.
  file(STRINGS "${folder}/rubric.json" has_libraries REGEX "\"libraries\": true")
  set(slow "")
  if(has_libraries)
    set(slow slow)
  endif()
  if(NOT has_libraries OR TARGET CUDA::cublas)
    compile_with_nvcc(assignment_${lesson} "${folder}" ${sources} ${cheats})
  endif()

  # A starter must at least build: it would earn nothing for the wrong reason.
  add_grading(starter ${lesson} "${folder}/starter.cu" LACKS "Your program" LABELS grade
              MATCHES "^score: [05]/100$" "pass .* It builds" " 0/[0-9]+ +It is as fast")
  if(STREAMS_BACKEND STREQUAL "gpu")
    add_grading(reference ${lesson} "${solutions}/reference.cu"
                MATCHES "^score: (9[5-9]|100)/100$" LABELS grade)
    continue()
  endif()
  add_grading(reference ${lesson} "${solutions}/reference.cu" MATCHES "^score: 100/100$" LABELS grade)
  file(GLOB others CONFIGURE_DEPENDS RELATIVE "${solutions}" "${solutions}/*.cu")
  list(REMOVE_ITEM others reference.cu)
  foreach(other IN LISTS others)
    cmake_path(GET other STEM name)
    add_grading(${name} ${lesson} "${solutions}/${other}" MATCHES "^score: (9[0-9]|100)/100$" LABELS grade)
  endforeach()
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/slips/${lesson}.txt")
    streams_add_bats_test(grade.${lesson}.slips scenarios/slips.bats LABELS grade ${slow}
                          ENVIRONMENT STREAMS_LESSON=${lesson})
  endif()

  foreach(cheat IN LISTS cheats)
    cmake_path(GET cheat STEM name)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${cheat}")
    file(STRINGS "${cheat}" caught_by REGEX "^/// Caught by: ")
    string(REPLACE "/// Caught by: " "" caught_by "${caught_by}")
    add_grading(cheat.${name} ${lesson} "${cheat}" LABELS grade LACKS "score: 100"
                MATCHES "^score: [1-3]?[0-9]/100$" "${caught_by}" "skip +0/[0-9]+ +It is as fast")
  endforeach()
endforeach()

if(STREAMS_BACKEND STREQUAL "gpu")
  return()
endif()

if(NOT TARGET streams::grade_class)
  streams_add_test(grade.class COMMAND sh -c "echo 'Skipped: needs libminizip-dev and libcsv-dev' && exit 77")
  return()
endif()

streams_add_unit_test(grade_tests LIBRARIES streams::grade_class
                      SOURCES gpu_turn_test.cpp gradebook_test.cpp measures_test.cpp roster_test.cpp
                              rubric_test.cpp speed_test.cpp submissions_test.cpp)
target_compile_definitions(grade_tests PRIVATE "COURSE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")

# Each script uses the grader as a student or an instructor would.
function(add_scenario name)
  streams_add_bats_test(grade.${name} scenarios/${name}.bats LABELS grade ${ARGN})
endfunction()

foreach(name IN ITEMS student class sandbox downloads submit handout paired_rounds capstone)
  add_scenario(${name})
endforeach()
foreach(name IN ITEMS handout_builds gradescope capstone_faults capstone_gradescope capstone_seeds
                      libraries)
  add_scenario(${name} slow)
endforeach()
