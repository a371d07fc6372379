#!/usr/bin/env bash
# Fails if a page in FOLDER refers to a local file or an anchor that does not exist.
set -euo pipefail

[[ -f $1/index.html ]] || { echo "Skipped: the site was not built" && exit 77; }
cd "$1"

declare -A anchors
while IFS=: read -r page anchor; do
  anchor=${anchor#*\"}
  anchors["$page#${anchor%\"}"]=1
done < <(grep -oHE ' (id|name)="[^"]+"' -- *.html)

links=0 broken=0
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
