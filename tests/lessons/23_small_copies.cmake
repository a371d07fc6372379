lesson_sizes(7)
lesson_mutant(packs_only_one "parcel, filled," "parcel, pieces.bytes,"
              ARGS --size 7 STATUS 1 MATCHES [["packed" gave a wrong result]])
lesson_finding("one by one" small-copies)
lesson_finding("packed" clean)

lesson_more()
lesson_sizes(7)
