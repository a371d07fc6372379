lesson_sizes(2003)
lesson_mutant(bulk_not_confined "rest.stream, few.stream" "plain[0].get(), few.stream"
              STATUS 3 MATCHES "FAILS +SMs of its own beat a priority")
lesson_finding("plain streams" device-full)
lesson_finding("SMs of its own" clean)

lesson_more()
lesson_sizes(2003)
