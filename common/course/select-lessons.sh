#!/usr/bin/env bash
# Prints the folder of the lesson that a user named, or with no name those of all lessons.
# 6, 06, 06_name, name and lessons/06_name/ all work, and 6-9 names four lessons.
# An unknown lesson is one line and status 2.
# Usage: select-lessons.sh [LESSON]
set -u
shopt -s nullglob
cd "$(dirname "$0")/../../lessons" || exit 1

sources=([0-9]*/main.cu)
lessons=("${sources[@]%/main.cu}")
if [[ -z ${1:-} ]]; then
  printf '%s\n' "${lessons[@]}"
  exit 0
fi

if [[ $1 =~ ^([0-9]{1,2})-([0-9]{1,2})$ ]]; then
  printf '%s\n' "${lessons[@]}" | awk -F_ -v first="${BASH_REMATCH[1]}" -v last="${BASH_REMATCH[2]}" \
    '$1 >= first && $1 <= last' | grep . && exit 0
fi

wanted=${1%/}
wanted=${wanted##*lessons/}
for lesson in "${lessons[@]}"; do
  number=${lesson%%_*}
  case $wanted in
    "$lesson" | "$number" | "${number#0}" | "${lesson#*_}")
      echo "$lesson"
      exit 0
      ;;
  esac
done
echo "there is no lesson '${1//[[:cntrl:]]/?}'; use a number from ${lessons[0]%%_*} to" \
  "${lessons[-1]%%_*}, or a folder's name under lessons/" >&2
exit 2
