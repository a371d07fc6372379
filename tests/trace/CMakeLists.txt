if(STREAMS_TOOLS)
  streams_add_unit_test(trace_test SOURCES file_test.cpp model_test.cpp ordering_test.cpp
                        LIBRARIES streams::trace_reader streams::z)
  target_compile_definitions(trace_test PRIVATE STREAMS_TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
endif()
