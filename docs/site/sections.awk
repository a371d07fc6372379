# Reads Doxygen's HTML pages and writes the search index: [address, page, heading, text] for each
# section.

function quoted(html) {
  gsub(/<[^>]*>/, "", html)
  gsub(/&#160;|[ \t]+/, " ", html)
  gsub(/&lt;/, "<", html)
  gsub(/&gt;/, ">", html)
  gsub(/&#39;/, "'", html)
  gsub(/\\/, "&&", html)
  gsub(/&quot;|"/, "\\\"", html)
  gsub(/&amp;/, "\\&", html)
  gsub(/^ +| +$/, "", html)
  return "\"" html "\""
}

function end_section() {
  if (text != "") print "[\"" address "\", " quoted(page) ", " quoted(heading) ", " quoted(text) "],"
  text = heading = ""
}

BEGIN { print "window.siteSections = [" }
FNR == 1 { end_section(); address = FILENAME; inside = 0 }
/<div class="title">/ { page = $0; sub(/.*<div class="title">/, "", page) }
/<div class="contents">/ { inside = 1 }
/<!-- contents -->|<div class="neighbours">/ { inside = 0 }
!inside { next }

match($0, /<h[1-4]><a class="anchor" id="[^"]*/) {
  anchor = substr($0, RSTART, RLENGTH)
  text = text " " substr($0, 1, RSTART - 1)
  end_section()
  sub(/.*"/, "", anchor)
  address = FILENAME "#" anchor
  getline heading
  next
}
{ text = text " " $0 }
END { end_section(); print "];" }
