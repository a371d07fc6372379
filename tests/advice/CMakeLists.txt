# The replay and the advice, tried on random programs that the simulator runs.
if(NOT STREAMS_BACKEND STREQUAL "sim" OR NOT STREAMS_TOOLS)
  return()
endif()

streams_add_cuda_program(scripted SOURCES scripted.cu FLAGS -Itests LIBRARIES streams::lab)
streams_add_cuda_program(newer_work SOURCES newer_work.cu FLAGS -Itests LIBRARIES streams::lab)
streams_add_unit_test(advice_test SOURCES advice_test.cpp newer_work_test.cpp
                      LIBRARIES streams::analyze streams::trace_reader)
target_include_directories(advice_test PRIVATE ../findings "${PROJECT_SOURCE_DIR}/common/analyze/src")
target_compile_definitions(advice_test PRIVATE STREAMS_TESTS_RECORD=0
                           "SCRIPTED_PROGRAM=\"$<TARGET_FILE:scripted>\""
                           "NEWER_WORK=\"$<TARGET_FILE:newer_work>\"")
add_dependencies(advice_test scripted newer_work)
streams_add_test(advice.names_a_wait_for_a_value_that_never_comes LABELS sim STATUS 1
                 COMMAND newer_work hand_over never MATCHES "deadlock: .*a stream waits for a value")
