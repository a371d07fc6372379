# The Doxygen site. The first test builds it, also for browse.bats.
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

@test "builds_without_warnings" {
  needs doxygen dot
  "$repository/docs/site/build.sh" "$site"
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
