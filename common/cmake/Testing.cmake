# CTest helpers. Tests labelled `slow` run only under `make test FULL=1`.

include(Bats)
include(GoogleTest)

if(googletest_DIRECTORY)
  set(gtest "${googletest_DIRECTORY}/googletest")
  set(gmock "${googletest_DIRECTORY}/googlemock")
  add_library(fetched_gtest STATIC EXCLUDE_FROM_ALL
              "${gtest}/src/gtest-all.cc" "${gmock}/src/gmock-all.cc" "${gmock}/src/gmock_main.cc")
  target_include_directories(fetched_gtest SYSTEM PUBLIC "${gtest}/include" "${gmock}/include"
                             PRIVATE "${gtest}" "${gmock}")
  target_compile_options(fetched_gtest PRIVATE -w -O0)
  target_link_libraries(fetched_gtest PUBLIC Threads::Threads)
  add_library(GTest::gmock_main ALIAS fetched_gtest)
endif()

# CTest has no shared locks, so the GPU is many: a test takes all of them, or else the next one.
function(streams_gpu_locks result just_one)
  set(locks "")
  foreach(number RANGE 23)
    list(APPEND locks gpu_${number})
  endforeach()
  if(just_one)
    get_property(taken GLOBAL PROPERTY STREAMS_GPU_LOCKS_TAKEN)
    math(EXPR taken "(0${taken} + 1) % 24")
    set_property(GLOBAL PROPERTY STREAMS_GPU_LOCKS_TAKEN ${taken})
    list(GET locks ${taken} locks)
  endif()
  set(${result} "${locks}" PARENT_SCOPE)
endfunction()

# streams_add_test(name COMMAND program argument... [STATUS n] [MATCHES regex...]
#                  [LACKS regex...] [LABELS label...] [ENVIRONMENT NAME=value...] [DEVICE [TAKES_TURNS]])
# Passes if the command exits with STATUS (default 0), and its output matches every MATCHES and no
# LACKS (extended regular expressions, line by line). Status 77 is a skip, unless expected.
# DEVICE marks a test that runs CUDA code: on the gpu back end it needs a GPU, and has it to itself.
# Tests with TAKES_TURNS share the GPU out by themselves, so they may run beside each other.
function(streams_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DEVICE;TAKES_TURNS" "STATUS" "COMMAND;MATCHES;LACKS;LABELS;ENVIRONMENT")
  list(POP_FRONT arg_COMMAND program)
  if(TARGET "${program}")
    set(program "$<TARGET_FILE:${program}>")
  endif()
  list(TRANSFORM arg_MATCHES PREPEND "--matches=")
  list(TRANSFORM arg_LACKS PREPEND "--lacks=")
  set(expectations ${arg_MATCHES} ${arg_LACKS})
  if(DEFINED arg_STATUS)
    list(APPEND expectations "--status=${arg_STATUS}")
  endif()
  set(lock "")
  if(arg_DEVICE AND STREAMS_BACKEND STREQUAL "gpu")
    list(APPEND expectations --needs-gpu)
    streams_gpu_locks(lock ${arg_TAKES_TURNS})
  endif()
  add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/common/cmake/run-test.sh" ${expectations}
                                -- "${program}" ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200 LABELS "${arg_LABELS}"
                       ENVIRONMENT "${arg_ENVIRONMENT}" RESOURCE_LOCK "${lock}")
endfunction()

# streams_add_unit_test(name SOURCES file... [LIBRARIES library...])
# A GoogleTest program. Suites whose names start with Slow are labelled `slow`.
function(streams_add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  streams_add_tool(${name} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
  if(NOT TARGET GTest::gmock_main)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    streams_add_test(${name} COMMAND sh -c "echo 'GoogleTest is missing: install libgmock-dev' && exit 77")
    return()
  endif()
  target_link_libraries(${name} PRIVATE GTest::gmock_main)
  set(discovery TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  gtest_discover_tests(${name} ${discovery} TEST_FILTER "-Slow*" PROPERTIES LABELS unit TIMEOUT 600)
  gtest_discover_tests(${name} ${discovery} TEST_FILTER "Slow*" PROPERTIES LABELS slow TIMEOUT 1200)
endfunction()

# streams_add_browser_test(name file.test.mjs [LABELS label...] [ENVIRONMENT NAME=value...])
# A `node --test` file; see tests/browser/browser.mjs. Skipped without Node.js or Chromium.
function(streams_add_browser_test name file)
  streams_add_test(${name}
    COMMAND "${PROJECT_SOURCE_DIR}/tests/browser/run.sh" "${CMAKE_CURRENT_SOURCE_DIR}/${file}"
    ENVIRONMENT "STREAMS_BUILD=${PROJECT_BINARY_DIR}" ${ARGN})
endfunction()

# The same, for a file that needs no browser.
function(streams_add_node_test name file)
  streams_add_browser_test(${name} ${file} ${ARGN} ENVIRONMENT STREAMS_CHROMIUM=none)
endfunction()
