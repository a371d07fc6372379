# What only a real GPU can show. verify.sh runs these and every other test that needs one.

streams_add_bats_test(verify_script verify_test.bats)

# That it gets this far shows that it can still read the lesson's results.
find_program(STREAMS_PYTHON python3)
if(STREAMS_BACKEND STREQUAL "sim" AND STREAMS_PYTHON)
  streams_add_test(figures_refuse_the_simulator STATUS 1 MATCHES "06_copy_compute_overlap is simulated"
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/figures.py" "${PROJECT_BINARY_DIR}" headline)
endif()

if(NOT STREAMS_BACKEND STREQUAL "gpu" OR NOT STREAMS_TOOLS)
  streams_add_test(gpu.recorder LABELS gpu
                   COMMAND sh -c "echo 'Skipped: recording a real program needs BACKEND=gpu' && exit 77")
  return()
endif()

streams_add_cuda_program(recorder_subject SOURCES subject.cu LIBRARIES streams::lab ${CMAKE_DL_LIBS})
streams_add_tool(recorder_check SOURCES recorder_check.cpp LIBRARIES streams::record)
streams_add_test(gpu.recorder DEVICE LABELS gpu COMMAND recorder_check $<TARGET_FILE:recorder_subject>)

file(GLOB files CONFIGURE_DEPENDS frameworks/*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  streams_add_test(gpu.frameworks.${name} DEVICE LABELS gpu slow
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/frameworks.py" $<TARGET_FILE:streamscope> "${file}")
endforeach()
streams_add_test(gpu.python_overhead DEVICE LABELS gpu slow
                 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/python_overhead.py" $<TARGET_FILE:streamscope>)

# The headline's target is for an H100 or H200.
foreach(figure headline overhead)
  streams_add_test(gpu.${figure} DEVICE LABELS gpu slow
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/figures.py" "${PROJECT_BINARY_DIR}" ${figure})
endforeach()
