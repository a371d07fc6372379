if(NOT STREAMS_TOOLS)
  return()
endif()

if(NOT TARGET streams_recorder OR STREAMS_SANITIZE)
  streams_add_unit_test(record_test SOURCES reading_test.cpp LIBRARIES streams::record)
  streams_add_test(record_on_mock COMMAND sh -c
                   "echo 'Skipped: needs the CUPTI of CUDA 12.4 or later, and no sanitizer' && exit 77")
  return()
endif()

# The mock's cuptiGetCallbackName() answers from the real headers' lists of callback ids.
set(names "")
foreach(api DRIVER RUNTIME)
  string(TOLOWER ${api} header)
  file(STRINGS "${STREAMS_CUPTI_INCLUDE}/cupti_${header}_cbid.h" ids REGEX "_CBID__*cu.*= *[0-9]+,")
  list(TRANSFORM ids REPLACE ".*TRACE_CBID_([A-Za-z0-9_]+) *= *([0-9]+).*"
                             "{CUPTI_CB_DOMAIN_${api}_API, \\2, \"\\1\"},\n")
  string(APPEND names ${ids})
endforeach()
file(CONFIGURE OUTPUT callback_names.inc CONTENT "${names}")

# The mocks take the real libraries' names, so the tests run the very recorder that users get.
add_library(mock_cuda SHARED mock/device.cpp mock/streams.cpp)
add_library(mock_cupti SHARED mock/cupti.cpp)
target_include_directories(mock_cuda PUBLIC "${PROJECT_SOURCE_DIR}/common/record/inject")
target_include_directories(mock_cupti PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(mock_cuda PUBLIC streams::cupti_headers Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(mock_cupti PRIVATE mock_cuda)
set(symbols "${CMAKE_CURRENT_BINARY_DIR}/mock_cupti.map")
file(CONFIGURE OUTPUT "${symbols}" CONTENT "libcupti.so.${STREAMS_CUPTI_MAJOR} { global: cupti*; };\n")
target_link_options(mock_cupti PRIVATE "LINKER:--version-script=${symbols}")
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 UNITY_BUILD ON)
set_target_properties(mock_cupti PROPERTIES OUTPUT_NAME cupti SOVERSION ${STREAMS_CUPTI_MAJOR})
add_library(torch_cpu SHARED mock/torch_cpu.cpp)
add_library(c10_cuda SHARED mock/c10_cuda.cpp)
target_link_libraries(c10_cuda PRIVATE mock_cuda torch_cpu)
set_target_properties(mock_cuda mock_cupti torch_cpu c10_cuda
                      PROPERTIES COMPILE_OPTIONS "${STREAMS_WARNINGS};-O1;-g0"
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-lib/mock-cuda")

streams_add_tool(record_scenarios SOURCES scenarios.cpp LIBRARIES mock_cuda)
target_compile_options(record_scenarios PRIVATE -O1 -g1)

streams_add_unit_test(record_test
                      SOURCES python_test.cpp reading_test.cpp recording_test.cpp run_command_test.cpp
                      LIBRARIES streams::record streams::trace_reader)
target_compile_definitions(record_test PRIVATE CUPTI_FILE="libcupti.so.${STREAMS_CUPTI_MAJOR}"
                           SCENARIOS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/scenarios.cpp"
                           PYTHON_JOBS="${CMAKE_CURRENT_SOURCE_DIR}/python_jobs.py")
add_dependencies(record_test streamscope mock_cupti c10_cuda record_scenarios)

# `make run` and `make grade` build only their own tool, and on a GPU that must bring the recorder.
if(CMAKE_GENERATOR STREQUAL "Ninja")
  foreach(tool streamscope streams-grade)
    streams_add_test(record.is_built_with.${tool} MATCHES "libstreams_recorder.so"
                     COMMAND "${CMAKE_MAKE_PROGRAM}" -C "${PROJECT_BINARY_DIR}" -t graph ${tool})
  endforeach()
endif()
