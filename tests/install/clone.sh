#!/usr/bin/env bash
# Clones the project from a local git URL, installs it, deletes the clone, and uses what is left.
# shellcheck source=tests/install/checks.sh
source "$(dirname "$0")/checks.sh"

publish_checkout origin
git clone --quiet "file://$PWD/origin" clone
[[ ! -d $checkout/.deps ]] || cp -r "$checkout/.deps" clone/
make -C clone install BACKEND=sim PREFIX="$PWD/prefix"
rm -rf origin clone
use_installation "$PWD/prefix"
