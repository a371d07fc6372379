if(STREAMS_TOOLS)
  # order/ says what must wait for what, timing/ what did, slowdowns/ what an edit would save, and
  # findings/ the rest.
  file(GLOB order CONFIGURE_DEPENDS src/order/*.cpp)
  file(GLOB timing CONFIGURE_DEPENDS src/*.cpp src/timing/*.cpp)
  file(GLOB slowdowns CONFIGURE_DEPENDS src/slowdowns/*.cpp src/slowdowns/causes/*.cpp)
  file(GLOB words CONFIGURE_DEPENDS src/findings/*.cpp src/print/*.cpp)
  streams_add_library(analyze SOURCES ${order} ${timing} ${slowdowns} ${words}
                      LIBRARIES streams::trace streams::model PRIVATE_LIBRARIES streams::fmt)
  target_include_directories(streams_analyze PRIVATE src)
  streams_allow_inlining(analyze)

  # Compiled in groups, so that only two of them pay for fmt.
  set_target_properties(streams_analyze PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(group order timing slowdowns words)
    set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endif()
