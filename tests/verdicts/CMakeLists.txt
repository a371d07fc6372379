# What the simulator says of wrong programs, and of right ones that look wrong. Each case holds its
# own expectation; check_verdict.cpp explains the form.
if(NOT STREAMS_BACKEND STREQUAL "sim" OR NOT STREAMS_TOOLS)
  return()
endif()

include(../conformance/Cases.cmake)
streams_add_tool(check_verdict SOURCES check_verdict.cpp
                 LIBRARIES streams::analyze streams::source_lines streams::trace_reader)
target_compile_definitions(check_verdict PRIVATE STREAMS_TESTS_RECORD=0)
target_include_directories(check_verdict PRIVATE ../findings)

streams_add_cuda_program(verdicts SOURCES verdicts.cu FLAGS -Itests LIBRARIES streams::lab)
file(GLOB sources CONFIGURE_DEPENDS *_cases.cuh)
foreach(source IN LISTS sources)
  streams_find_cases(cases "${source}")
  foreach(case IN LISTS cases)
    streams_add_test(verdict.${case} COMMAND check_verdict $<TARGET_FILE:verdicts> "${source}" ${case}
                     LABELS findings)
  endforeach()
endforeach()

streams_add_bats_cases(kept kept.bats LABELS findings)
