# Programs that run unchanged on a GPU and on the simulator.

include(Cases.cmake)

set(flags "")
if(STREAMS_BACKEND STREQUAL "sim")
  set(flags -arch=sm_90) # the simulated card's
endif()
streams_add_cuda_program(conformance SOURCES conformance.cu FLAGS ${flags} LIBRARIES streams::lab)
file(GLOB sources CONFIGURE_DEPENDS *_cases.cuh)
streams_find_cases(cases ${sources})
foreach(case IN LISTS cases)
  streams_add_test(conformance.${case} COMMAND conformance ${case} LABELS conformance DEVICE)
endforeach()

streams_add_cuda_program(random_streams SOURCES random_streams.cu LIBRARIES streams::lab)
streams_add_test(random_streams.prints_times COMMAND random_streams 7 2 LABELS conformance DEVICE
                 MATCHES "^\\{\"version\":1,\"device\":" "^\\{\"seed\":8,\"operations\":[0-9]+,\"ms\":[0-9.]+\\}$")
streams_add_test(random_streams.usage COMMAND random_streams 7 many STATUS 2 MATCHES "^usage:")

if(STREAMS_BACKEND STREQUAL "sim")
  # What CUDA promises must hold in every legal order, not only in the simulator's first choice.
  streams_add_test(conformance.other_orders LABELS conformance
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/other-orders.sh" $<TARGET_FILE:conformance> ${cases})
endif()
