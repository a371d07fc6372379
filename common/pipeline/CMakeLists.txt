# Header-only. A program that uses it is a CUDA program already, so it brings its own runtime.

find_package(Threads REQUIRED)

add_library(streams_pipeline INTERFACE)
add_library(streams::pipeline ALIAS streams_pipeline)
set_target_properties(streams_pipeline PROPERTIES EXPORT_NAME pipeline)
target_include_directories(streams_pipeline INTERFACE
                           "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                           "$<INSTALL_INTERFACE:include>")
target_compile_features(streams_pipeline INTERFACE cxx_std_17)
target_link_libraries(streams_pipeline INTERFACE Threads::Threads)

if(PROJECT_IS_TOP_LEVEL)
  # A build tree is laid out like an installation.
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include/pipeline"
       "${PROJECT_BINARY_DIR}/include/pipeline" SYMBOLIC)
endif()
