#!/usr/bin/env bash
# Builds the Doxygen site in FOLDER/html. Any Doxygen warning fails it.
# Usage: build.sh FOLDER [STREAMSCOPE]. Without that program, it has no interactive timelines.
# The playground's engine is taken from that program's build tree.
set -euo pipefail
shopt -s nullglob
SITE=$(realpath --canonicalize-missing "$1")
streamscope=${2:+$(realpath --canonicalize-missing "$2")}
cd "$(dirname "$0")/../.."

for tool in doxygen dot node npm; do
  command -v $tool >/dev/null || {
    echo "make docs needs Doxygen, Graphviz, Node.js 20.19 or later and npm; $tool is missing" >&2
    exit 1
  }
done
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --loglevel=error

# Runs Doxygen with the Doxyfile, and then the settings given as arguments.
run_doxygen() {
  local settings
  # Doxygen would expand an environment variable itself, but then split it at spaces.
  settings=$(cat docs/site/Doxyfile && printf '%s\n' "$@")
  # Later versions of Doxygen have a dark mode of their own, which would fight the theme's.
  [[ $(doxygen -s -g -) != *'HTML_COLORSTYLE '* ]] || settings+=$'\nHTML_COLORSTYLE = LIGHT'
  doxygen - <<<"${settings//@SITE@/"$SITE"}"
}

rm -rf "$SITE"/{pages,html,theme,checked}
mkdir -p "$SITE/pages" "$SITE/html"
cmake "-DDESTINATION=$SITE/theme" -P docs/site/theme.cmake
# Only the header is wanted. Doxygen renames a file that it replaces, so none may be /dev/null.
: >"$SITE/theme/Doxyfile"
doxygen -w html "$SITE"/theme/{header.html,footer.html,default.css,Doxyfile}

if [[ -x $streamscope ]]; then
  for trace in docs/results/*/*/trace.json; do
    grep -q '"operation"' "$trace" || continue # All its variants were too busy to be stored.
    run=${trace%/*}
    named=$SITE/pages/${run##*/} # The page takes its title from the file's name.
    cp "$trace" "$named"
    mkdir -p "$SITE/html/files/$run"
    "$streamscope" show "$named" --html "$SITE/html/files/$run/timeline.html" >/dev/null
  done
else
  echo "The site lacks the interactive timelines: they need streamscope, which was not built." >&2
fi

engine=${streamscope%/bin/*}/playground/engine.js
if [[ -f $engine ]]; then
  cmake "-DOUT=$SITE/theme/timeline.js" -P common/render/page/bundle.cmake
  node_modules/.bin/esbuild common/playground/page/playground.mjs --bundle --minify --log-level=warning |
    cat "$engine" "$SITE/theme/timeline.js" - >"$SITE/html/playground.js"
  cp common/playground/page/playground.css "$SITE/html"
else
  echo "The site lacks the playground: it needs Emscripten 4. docs/building.md says how to get it." >&2
fi

# The pages link to sources and names, so a first run only learns where those will be.
run_doxygen 'GENERATE_HTML = NO' 'HTML_HEADER =' 'GENERATE_TAGFILE = "@SITE@/symbols.xml"' \
  'WARN_AS_ERROR = NO' 'WARN_LOGFILE = "@SITE@/symbols.log"'
node --disable-warning=ExperimentalWarning docs/site/stage.mjs "$SITE"
run_doxygen "$(<docs/site/pipeline.doxyfile)"
run_doxygen

node docs/site/sections.mjs "$SITE/html"
node_modules/.bin/esbuild docs/site/search.mjs --bundle --minify --log-level=warning \
  "--outfile=$SITE/html/search.js"
echo "The site is at $1/html/index.html"
