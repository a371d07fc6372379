if(STREAMS_TOOLS)
  streams_add_library(calibrate SOURCES src/calibrate.cpp LIBRARIES streams::profile streams::support)
  streams_add_cuda_program(streamscope-benchmarks SOURCES benchmarks/main.cu
                           FLAGS -Icommon/model/profile/include LIBRARIES streams::lab)
endif()
