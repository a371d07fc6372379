streams_add_unit_test(pipeline_test SOURCES copy_crew_test.cpp plan_test.cpp tuner_test.cpp
                      LIBRARIES streams::pipeline)

if(NOT STREAMS_LESSONS) # No back end to build CUDA programs with.
  return()
endif()

streams_add_cuda_program(pipeline_example SOURCES example.cu LIBRARIES streams::pipeline)
streams_add_test(pipeline.example DEVICE COMMAND pipeline_example
                 MATCHES "^1000000 of 1000000 squares are right")

streams_add_cuda_program(pipeline_image_example SOURCES image_example.cu LIBRARIES streams::pipeline)
streams_add_test(pipeline.image_example DEVICE COMMAND pipeline_image_example
                 MATCHES "^brightness 1999998 in ([2-9]|[1-9][0-9]+) chunks")

streams_add_cuda_program(pipeline_properties SOURCES properties.cu
                         LIBRARIES streams::lab streams::pipeline)
set(properties lengths unaligned mixed_types in_place one_direction budget staging reuse throwing
               moving)
foreach(property IN LISTS properties ITEMS identity partly_pinned bad_arguments)
  streams_add_test(pipeline.${property} DEVICE COMMAND pipeline_properties ${property})
endforeach()
streams_add_test(pipeline.huge DEVICE LABELS slow COMMAND pipeline_properties huge)

streams_add_cuda_program(pipeline_shapes SOURCES shapes.cu LIBRARIES streams::lab streams::pipeline)
set(shapes halos results residents)
foreach(property IN LISTS shapes ITEMS bad_shapes)
  streams_add_test(pipeline.${property} DEVICE COMMAND pipeline_shapes ${property})
endforeach()

streams_add_cuda_program(pipeline_per_thread SOURCES properties.cu FLAGS --default-stream per-thread
                         LIBRARIES streams::lab streams::pipeline)
streams_add_test(pipeline.per_thread_default DEVICE COMMAND pipeline_per_thread one_direction)

if(STREAMS_BACKEND STREQUAL "sim" AND STREAMS_TOOLS)
  set(check "${CMAKE_CURRENT_SOURCE_DIR}/no_races.sh" "$<TARGET_FILE:streamscope>")
  foreach(property IN LISTS shapes)
    streams_add_test(pipeline.${property}.no_races
                     COMMAND ${check} "$<TARGET_FILE:pipeline_shapes>" ${property} 2)
  endforeach()
  list(APPEND check "$<TARGET_FILE:pipeline_properties>")
  foreach(property IN LISTS properties)
    streams_add_test(pipeline.${property}.no_races COMMAND ${check} ${property} 2)
  endforeach()
  streams_add_test(pipeline.wrong_stream.is_a_race COMMAND ${check} wrong_stream
                   STATUS 1 MATCHES "race")
endif()
