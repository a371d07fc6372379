streams_add_unit_test(support_test SOURCES columns_test.cpp files_test.cpp json_test.cpp
                      process_test.cpp quantities_test.cpp text_test.cpp
                      LIBRARIES streams::support)

if(STREAMS_TOOLS)
  target_sources(support_test PRIVATE command_test.cpp)
  target_link_libraries(support_test PRIVATE streams::cli)
endif()

# The judge of most other tests must itself be able to fail.
set(judge "${PROJECT_SOURCE_DIR}/common/cmake/run-test.sh")
add_test(NAME judge.wrong_status COMMAND "${judge}" --status=3 -- true)
add_test(NAME judge.missing_line COMMAND "${judge}" --matches=^b$ -- echo a)
add_test(NAME judge.unwanted_line COMMAND "${judge}" --lacks=^a$ -- echo a)
set_tests_properties(judge.wrong_status judge.missing_line judge.unwanted_line
                     PROPERTIES WILL_FAIL ON)
streams_add_bats_test(judge.shell_helpers helpers.bats)
streams_add_test(judge.skips_without_gpu COMMAND "${judge}" --needs-gpu -- true
                 ENVIRONMENT CUDA_VISIBLE_DEVICES=-1 STREAMS_REQUIRE_GPU=
                 STATUS 77 MATCHES "Skipped: CUDA_VISIBLE_DEVICES")
streams_add_test(judge.fails_without_required_gpu COMMAND "${judge}" --needs-gpu -- true
                 ENVIRONMENT CUDA_VISIBLE_DEVICES=-1 STREAMS_REQUIRE_GPU=1
                 STATUS 1 MATCHES "BACKEND=gpu, but")
