streams_add_library(support SOURCES src/columns.cpp src/files.cpp src/json.cpp src/process.cpp
                                    src/quantities.cpp src/replacing.cpp src/temporary_folder.cpp
                                    src/text.cpp)
