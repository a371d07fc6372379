if(STREAMS_TOOLS)
  # order/ says what must wait for what, timing/ what did and what that cost, findings/ words it.
  file(GLOB order CONFIGURE_DEPENDS src/order/*.cpp)
  set(timing src/analysis.cpp src/explain.cpp src/timing/costing.cpp src/timing/device_replay.cpp
             src/timing/hardware.cpp src/timing/host_time.cpp src/timing/observed.cpp
             src/timing/replay.cpp src/timing/schedule.cpp src/timing/script.cpp
             src/findings/suspects.cpp)
  set(words src/finding.cpp src/findings/advice.cpp src/findings/error_advice.cpp
            src/findings/failures.cpp src/findings/faults.cpp src/findings/mistakes.cpp
            src/findings/races.cpp src/findings/saturation.cpp src/findings/slowdowns.cpp
            src/findings/unwritten.cpp src/findings/wording.cpp
            src/print/comparison.cpp src/print/json.cpp src/print/text.cpp)
  streams_add_library(analyze SOURCES ${order} ${timing} ${words}
                      LIBRARIES streams::trace streams::profile PRIVATE_LIBRARIES streams::fmt)
  target_include_directories(streams_analyze PRIVATE src)
  streams_allow_inlining(analyze)

  # Compiled in three groups, so that only one of them pays for fmt.
  set_target_properties(streams_analyze PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(group order timing words)
    set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endif()
