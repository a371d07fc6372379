# The Doxygen site. The first test builds it, also for the tests in JavaScript.
load ../helpers

site="$build/tests/site/the site"

# Fails if a page in the folder $1 refers to a local file or an anchor that does not exist.
check_links() {
  local page anchor link links=0 broken=0
  local -A anchors
  cd "$1" || return
  while IFS=: read -r page anchor; do
    anchor=${anchor#*\"}
    anchors["$page#${anchor%\"}"]=1
  done < <(grep -oHE ' (id|name)="[^"]+"' -- *.html)

  while IFS=: read -r page link; do
    link=${link#*\"} && link=${link%\"}
    [[ $link != '#'* ]] || link=$page$link
    [[ ! $link =~ ^[a-z]+: ]] || continue
    ((++links))
    if [[ ! -e ${link%%#*} || ($link == *'#'?* && ! -v anchors[$link]) ]]; then
      echo "$page: broken link to $link"
      ((++broken))
    fi
  done < <(grep -oHE ' (href|src)="[^"]+"' -- *.html | sort -u)

  echo "$links links, $broken broken"
  ((links > 0 && broken == 0))
}

# Without its packages build.sh would fetch them, and a test stays off the network.
needs_site_tools() {
  needs doxygen dot node npm
  [[ -d $repository/node_modules ]] || skip "node_modules/ is missing; run npm ci"
}

@test "builds_without_warnings" {
  needs_site_tools
  "$repository/docs/site/build.sh" "$site" "$build/bin/streamscope"
}

# A course of one page and the pipeline library, in the current folder.
small_course() {
  needs_site_tools
  mkdir -p docs lessons common/lab/include/lab
  cp -r "$repository/docs/site" docs
  cp -r "$repository"/common/{cmake,pipeline} common
  ln -s "$repository/node_modules" "$repository/.deps" .
  echo 'namespace lab {}' >common/lab/include/lab/lab.hpp
  echo '# Front' >README.md
  printf '# Pipeline\n\n[Not in a handout](../tests/example.cu)\n' >docs/pipeline.md
}

@test "says_what_it_lacks_without_streamscope" {
  small_course
  run -0 docs/site/build.sh out
  [[ $output == *"lacks the playground: it needs Emscripten"* ]]
  has 'lacks the interactive timelines' 'The site is at'
}

@test "refuses_an_undescribed_parameter_or_result" {
  small_course
  sed -i '/@param shape/d; /@return What CUDA/d' common/pipeline/include/pipeline/*.hpp
  run -1 docs/site/build.sh out
  has "parameter 'shape'" 'return type of member pipeline::CudaError::code'
}

@test "links_resolve" {
  [[ -f $site/html/index.html ]] || skip "the site was not built"
  run -0 check_links "$site/html"
}

@test "broken_links_are_found" {
  echo '<a id="here" href="#here"></a> <a href="index.html#gone"></a>
        <img src="absent.svg"> <a href="https://example.org/"></a>' >index.html
  run -1 check_links .
  has 'index.html#gone' absent.svg
  lacks 'here|example'
}
