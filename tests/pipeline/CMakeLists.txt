streams_add_unit_test(pipeline_test SOURCES copy_crew_test.cpp plan_test.cpp tuner_test.cpp
                      LIBRARIES streams::pipeline)
