if(NOT STREAMS_TOOLS)
  return()
endif()

streams_add_unit_test(calibrate_test SOURCES calibrate_test.cpp LIBRARIES streams::calibrate)
add_dependencies(calibrate_test streamscope streamscope-benchmarks)

if(STREAMS_BACKEND STREQUAL "sim")
  target_compile_definitions(calibrate_test PRIVATE
                             UNUSUAL_PROFILE="${CMAKE_CURRENT_SOURCE_DIR}/unusual.profile")
else()
  streams_add_test(calibrate_on_gpu COMMAND streamscope calibrate DEVICE LABELS gpu
                   MATCHES "^source = measured" LACKS "was left out")
endif()
