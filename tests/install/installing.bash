# shellcheck shell=bash disable=SC2154 # helpers.bash sets the variables
# What the installation tests share.
load ../helpers

unset LD_LIBRARY_PATH STREAMSCOPE_DEVICE

# Makes the folder $1 a git repository of the checkout's files as they are now.
publish_checkout() {
  needs git
  mkdir "$1"
  cp -r "$repository"/{CMakeLists.txt,Makefile,LICENSE,README.md,common,docs,lessons,tests} "$1"
  git -C "$1" init --quiet --initial-branch=main
  git -C "$1" add .
  git -C "$1" -c user.name=test -c user.email=test@example.com -c commit.gpgSign=false \
    commit --quiet --message=Checkout
}

# Uses the simulator's installation in the folder $1 as a new user would.
use_installation() {
  local prefix=$1
  expect 0 '^streamscope [0-9]+\.[0-9]+' "$prefix/bin/streamscope" --version
  expect 0 'Simulated reference' "$prefix/bin/06_copy_compute_overlap" --size 100000 --no-claims
  expect 0 'Simulated slow-link' env STREAMSCOPE_DEVICE=slow-link "$prefix/bin/03_per_thread_default"

  cp "$BATS_TEST_DIRNAME/consumer/main.cu" 'new file.cu'
  expect 0 '^twice 999 is 1998' "$prefix/bin/streamscope" sim -o trace.json 'new file.cu' -I "$prefix/include"
  expect 0 '"simulated": ?true' "$prefix/bin/streamscope" explain --json trace.json
}
