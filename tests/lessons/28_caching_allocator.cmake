lesson_sizes(2003)
lesson_mutant(records_no_stream "other_stream = trainer" "other_stream = nullptr"
              STATUS 1 MATCHES [["record_stream" gave a wrong result]])
lesson_finding("two streams" race)
lesson_finding("record_stream" clean)

lesson_more()
lesson_sizes(2003)
