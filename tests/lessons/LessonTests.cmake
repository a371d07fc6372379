# The commands that a lesson's test file may use. They apply to the program named by `lesson`.

# lesson_more(): the commands that follow are about the lesson's more.cu.
macro(lesson_more)
  set(lesson ${folder}_more)
  set(source more.cu)
endmacro()

# lesson_sizes(size...): the results must be right at each --size. The first should be small: it
# is also the size for the memory checker.
function(lesson_sizes)
  foreach(size IN LISTS ARGV)
    streams_add_test(lesson.${lesson}.correctness.${size} DEVICE LABELS correctness
                     COMMAND ${lesson} --size ${size} --repeat 1 --no-claims)
  endforeach()
  set_property(TARGET ${lesson} PROPERTY STREAMS_TEST_SIZES ${ARGV})
endfunction()

# lesson_mutant(name old new STATUS n MATCHES regex... [ARGS argument...])
# Builds the lesson with the text `old`, which must occur exactly once, replaced by `new`. That
# program must exit with STATUS and print every MATCHES, which names the check that caught it.
function(lesson_mutant name old new)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "STATUS" "MATCHES;ARGS")
  set(test lesson.${lesson}.mutant.${name})
  set(target ${lesson}_mutant_${name})
  set_property(TARGET ${lesson} PROPERTY STREAMS_HAS_MUTANT ON)

  _lesson_write("${target}/old" "${old}")
  _lesson_write("${target}/new" "${new}")
  set(from "${PROJECT_SOURCE_DIR}/lessons/${folder}")
  set(to "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mutate.cmake")
  add_custom_command(OUTPUT "${to}/${source}" VERBATIM
                     COMMAND "${CMAKE_COMMAND}" "-DFROM=${from}" "-DTO=${to}" -DSOURCE=${source} -P "${script}"
                     DEPENDS "${from}/main.cu" "${from}/${source}" "${to}/old" "${to}/new" "${script}")
  streams_add_lesson_programs(${target} "lessons/${folder}/${source}" "${to}/${source}")
  streams_add_test(${test} DEVICE LABELS mutant COMMAND ${target} ${arg_ARGS}
                   STATUS ${arg_STATUS} MATCHES ${arg_MATCHES})

  add_dependencies(mutants ${target})

  # There may be no GPU to run it on, so there a mutant is not part of `all`; its test builds it.
  if(STREAMS_BACKEND STREQUAL "gpu")
    get_target_property(other_builds ${target} MANUALLY_ADDED_DEPENDENCIES)
    list(FILTER other_builds INCLUDE REGEX "^${target}")
    set_target_properties(${target} ${other_builds} PROPERTIES EXCLUDE_FROM_ALL ON)
    streams_add_test(${test}.build DEVICE LABELS mutant
                     COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ${target})
    set_tests_properties(${test}.build PROPERTIES FIXTURES_SETUP ${target} RUN_SERIAL ON)
    set_tests_properties(${test} PROPERTIES FIXTURES_REQUIRED ${target})
    # A claim that does not apply to this machine cannot catch its mutant here.
    if(arg_MATCHES MATCHES "^FAILS ([^;]*)")
      set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION "not applicable ${CMAKE_MATCH_1}")
    endif()
  endif()
endfunction()

# lesson_finding(variant id...): streamscope must report each finding for that variant.
# lesson_finding(variant clean): it must report no warning and no error.
# "reaches OTHER", among the ids: the first finding must predict the variant OTHER's gain within 20%.
# SIMULATOR_ONLY, at the end, is for a finding that a GPU trace cannot show.
function(lesson_finding variant)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SIMULATOR_ONLY" "" "")
  list(JOIN arg_UNPARSED_ARGUMENTS ", " ids)
  set_property(TARGET ${lesson} APPEND_STRING PROPERTY STREAMS_FINDINGS_sim "${variant}: ${ids}\n")
  if(NOT arg_SIMULATOR_ONLY)
    set_property(TARGET ${lesson} APPEND_STRING PROPERTY STREAMS_FINDINGS_gpu "${variant}: ${ids}\n")
  endif()
endfunction()

# lesson_findings_size(size): the --size for the simulator's findings test, if not the lesson's own.
function(lesson_findings_size size)
  set_property(TARGET ${lesson} PROPERTY STREAMS_FINDINGS_SIZE ${size})
endfunction()

# lesson_fails_calls_on_purpose(): the memory checker is not to report CUDA calls that fail.
function(lesson_fails_calls_on_purpose)
  set_property(TARGET ${lesson} PROPERTY STREAMS_MEMCHECK_FLAGS --report-api-errors no)
endfunction()

# Adds all the tests of one lesson.
function(streams_add_lesson_tests folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}")
  set(lesson ${folder})
  set(source main.cu)
  include("${CMAKE_CURRENT_SOURCE_DIR}/${folder}.cmake" OPTIONAL)
  foreach(lesson ${folder} ${folder}_more)
    if(TARGET ${lesson})
      _lesson_add_program_tests()
    endif()
  endforeach()
  if(TARGET try_it)
    streams_add_test(lesson.${folder}.try LABELS try COMMAND try_it ${folder})
  endif()
endfunction()

function(_lesson_add_program_tests)
  streams_add_test(lesson.${lesson}.ordering DEVICE LABELS ordering COMMAND ${lesson})
  get_target_property(sizes ${lesson} STREAMS_TEST_SIZES)
  get_target_property(has_mutant ${lesson} STREAMS_HAS_MUTANT)
  if(NOT sizes OR (NOT has_mutant AND lesson STREQUAL folder))
    _lesson_failing_test(lesson.${lesson}.has_tests
                         "tests/lessons/${folder}.cmake needs lesson_sizes and a lesson_mutant.")
  elseif(STREAMS_BACKEND STREQUAL "gpu")
    list(GET sizes 0 size)
    _lesson_add_memcheck_test(${size})
  endif()
  _lesson_add_findings_test()
  if(STREAMS_BACKEND STREQUAL "sim")
    _lesson_add_profile_tests()
  endif()
endfunction()

# On every shipped profile each claim must hold or not apply. A lesson may also say that it cannot be
# shown there, which CTest lists as skipped.
function(_lesson_add_profile_tests)
  file(GLOB profiles CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/common/model/profiles/*.profile")
  list(FILTER profiles EXCLUDE REGEX "/reference.profile$")
  set(labels profiles)
  if(NOT lesson STREQUAL folder)
    list(APPEND labels slow)
  endif()
  foreach(profile IN LISTS profiles)
    cmake_path(GET profile STEM name)
    streams_add_test(lesson.${lesson}.on.${name} LABELS ${labels} COMMAND ${lesson}
                     ENVIRONMENT STREAMSCOPE_DEVICE=${name} MATCHES "^Simulated ${name} ")
  endforeach()
endfunction()

function(_lesson_add_memcheck_test size)
  find_program(STREAMS_COMPUTE_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}")
  get_property(flags TARGET ${lesson} PROPERTY STREAMS_MEMCHECK_FLAGS)
  if(STREAMS_COMPUTE_SANITIZER)
    streams_add_test(lesson.${lesson}.memcheck DEVICE LABELS memcheck slow
                     COMMAND "${STREAMS_COMPUTE_SANITIZER}" --target-processes all ${flags}
                             --error-exitcode 1 "$<TARGET_FILE:${lesson}>" --size ${size} --once)
  endif()
endfunction()

# One test runs the lesson on this back end. The other needs no GPU: it reads the stored GPU trace.
function(_lesson_add_findings_test)
  if(NOT STREAMS_TOOLS)
    return()
  endif()
  set(expected "${CMAKE_CURRENT_BINARY_DIR}/${lesson}")
  foreach(backend sim gpu)
    get_target_property(findings_${backend} ${lesson} STREAMS_FINDINGS_${backend})
    _lesson_write("${lesson}.${backend}.findings" "${findings_${backend}}")
  endforeach()
  get_target_property(size ${lesson} STREAMS_FINDINGS_SIZE)
  set(arguments --once)
  if(size AND STREAMS_BACKEND STREQUAL "sim")
    list(APPEND arguments --size ${size})
  endif()
  if(findings_${STREAMS_BACKEND})
    streams_add_test(lesson.${lesson}.findings DEVICE LABELS findings
                     COMMAND streams_expect_findings "${expected}.${STREAMS_BACKEND}.findings"
                             -- "$<TARGET_FILE:${lesson}>" ${arguments})
  endif()
  if(findings_gpu)
    streams_add_test(lesson.${lesson}.stored_findings LABELS findings
                     COMMAND streams_expect_findings "${expected}.gpu.findings" --stored
                             "${PROJECT_SOURCE_DIR}/docs/results/gpu/${lesson}/trace.json")
  endif()
endfunction()

function(_lesson_failing_test name message)
  streams_add_test(${name} COMMAND sh -c "echo '${message}' && exit 1")
endfunction()

# Writes a file in the build tree, and leaves its time stamp alone if nothing changed.
function(_lesson_write name text)
  set(path "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(WRITE "${path}.new" "${text}")
  file(COPY_FILE "${path}.new" "${path}" ONLY_IF_DIFFERENT)
endfunction()
