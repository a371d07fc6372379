#!/usr/bin/env bash
# Builds the Doxygen site in FOLDER/html. Any Doxygen warning fails it.
# Usage: build.sh FOLDER
set -euo pipefail
shopt -s nullglob
SITE=$(realpath --canonicalize-missing "$1")
cd "$(dirname "$0")/../.."

for tool in doxygen dot; do
  command -v $tool >/dev/null || {
    echo "make docs needs Doxygen and Graphviz: install doxygen and graphviz" >&2
    exit 1
  }
done

# Reads contents.txt into `pages` (in reading order), `parts` and `part_of`.
read_contents() {
  local line page
  while read -r line; do
    case $line in
      '' | '#'*) ;;
      '= '*) parts+=("${line#= }") ;;
      *) for page in $line; do
        [[ -v part_of[$page] ]] || pages+=("$page") part_of[$page]=${part_of[$page]:-${parts[-1]}}
      done ;;
    esac
  done < <(cat docs/site/contents.txt && echo 'docs/*.md docs/*/*.md')
}

# Writes the Doxygen page for pages[$1], and lists it on its part's page.
stage_page() {
  local page=${pages[$1]} previous='' staged
  staged=$SITE/pages/page-$(printf %03d "$1").page
  (($1 == 0)) || previous=${pages[$1 - 1]}
  awk -v page="$page" -v previous="$previous" -v following="${pages[$1 + 1]:-}" \
    -v assets="$SITE/assets.txt" -f docs/site/page.awk "$page" >"$staged"
  (($1 == 0)) || sed -n '1s/.*{#\(.*\)}$/- \\subpage \1/p' "$staged" >>"${part_page[${part_of[$page]}]}"
}

pages=(README.md) parts=()
declare -A part_of part_page
read_contents

rm -rf "$SITE"/{pages,html,theme}
mkdir -p "$SITE/pages" "$SITE/html/files"
: >"$SITE/assets.txt"
for i in "${!parts[@]}"; do
  part_page[${parts[i]}]=$SITE/pages/part-$i.page
  printf '# %s {#part-%s}\n\n' "${parts[i]}" "$i" >"$SITE/pages/part-$i.page"
done
for i in "${!pages[@]}"; do stage_page "$i"; done

cmake "-DDESTINATION=$SITE/theme" -P docs/site/theme.cmake
doxygen -w html "$SITE/header.html" /dev/null /dev/null /dev/null
# shellcheck disable=SC2016 # Doxygen's placeholder, not a variable
sed -i '/^\$extrastylesheet/r docs/site/head.html' "$SITE/header.html"
{
  # Doxygen would expand an environment variable itself, but then split it at spaces.
  settings=$(<docs/site/Doxyfile)
  echo "${settings//@SITE@/"$SITE"}"
  # Later versions of Doxygen have a dark mode of their own, which would fight the theme's.
  [[ $(doxygen -s -g -) != *'HTML_COLORSTYLE '* ]] || echo 'HTML_COLORSTYLE = LIGHT'
} | doxygen -
sort -u "$SITE/assets.txt" | xargs -r -d '\n' cp -r --parents -t "$SITE/html/files"
awk_script=$PWD/docs/site/sections.awk
(cd "$SITE/html" && awk -f "$awk_script" index.html guide-*.html lessons-*.html \
  {class,struct,namespace}{lab,pipeline}*.html >sections.js)
echo "The site is at $1/html/index.html"
