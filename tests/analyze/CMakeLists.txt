if(NOT STREAMS_TOOLS)
  return()
endif()

streams_add_unit_test(analyze_test
                      SOURCES cases_test.cpp costs_test.cpp flags_test.cpp property_test.cpp races_test.cpp
                      LIBRARIES streams::analyze streams::profile)
target_include_directories(analyze_test PRIVATE "${PROJECT_SOURCE_DIR}/common/analyze/src")

streams_add_bats_test(analyze.commands commands.bats LABELS unit)

streams_add_tool(fuzz_trace SOURCES fuzz_trace.cpp LIBRARIES streams::analyze streams::trace_reader)
if(STREAMS_LIBFUZZER) # fuzz.sh sets it.
  target_compile_definitions(fuzz_trace PRIVATE STREAMS_LIBFUZZER)
  target_link_options(fuzz_trace PRIVATE -fsanitize=fuzzer)
endif()
file(GLOB fuzzed CONFIGURE_DEPENDS fuzzed/*)
streams_add_test(analyze.fuzzed LABELS unit COMMAND fuzz_trace ${fuzzed})

streams_add_tool(million_operations SOURCES million_operations.cpp LIBRARIES streams::trace)

streams_add_tool(awkward_traces SOURCES awkward_traces.cpp LIBRARIES streams::support)
target_compile_definitions(awkward_traces
                           PRIVATE "AWKWARD_SOURCE=\"${CMAKE_CURRENT_SOURCE_DIR}/awkward.cu\"")
