if(NOT TARGET streams_watcher)
  streams_add_test(watch_on_mock COMMAND sh -c
                   "echo 'Skipped: needs x86-64 and the Sanitizer API, and no sanitizer' && exit 77")
  return()
endif()

# The mock takes the real libraries' names, so the tests run the very watcher that users get.
set(watch "${PROJECT_SOURCE_DIR}/common/record/watch")
set(folder "${PROJECT_BINARY_DIR}/test-lib/mock-sanitizer")
add_library(mock_watched_cuda SHARED mock.cpp mock_rest.cpp)
target_include_directories(mock_watched_cuda PUBLIC "${watch}" PRIVATE "${watch}/../inject")
target_link_libraries(mock_watched_cuda PUBLIC streams::cupti_headers Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(mock_watched_cuda PRIVATE "SHELL:-idirafter \"${STREAMS_SANITIZER_API}/include\"")
set_target_properties(mock_watched_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY "${folder}")
file(MAKE_DIRECTORY "${folder}")
file(CREATE_LINK libcuda.so.1 "${folder}/libsanitizer-public.so" SYMBOLIC)

streams_add_tool(watch_scenarios SOURCES scenarios.cpp LIBRARIES mock_watched_cuda)
target_compile_options(watch_scenarios PRIVATE -O1 -g1)

foreach(architecture 75 80 90)
  list(APPEND cubins volatile_${architecture}.cubin)
  add_custom_command(OUTPUT volatile_${architecture}.cubin DEPENDS volatile.cu VERBATIM
                     COMMAND "${STREAMS_WATCHER_NVCC}" -cubin -arch=sm_${architecture}
                             -o volatile_${architecture}.cubin "${CMAKE_CURRENT_SOURCE_DIR}/volatile.cu")
endforeach()

streams_add_unit_test(watch_test SOURCES watch_test.cpp parts_test.cpp "${watch}/accesses.cpp"
                      "${watch}/volatile_code.cpp" ${cubins} LIBRARIES streams::record)
target_include_directories(watch_test PRIVATE "${watch}")
target_compile_definitions(watch_test PRIVATE CUBINS="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(watch_test streamscope watch_scenarios)
