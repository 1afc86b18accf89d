#!/bin/sh
cd "$(dirname "$0")" || exit 1
status=0

check() {
  got=$(./slug.sh "$1")
  if [ "$got" = "$2" ]; then
    echo "ok    $1 -> $got"
  else
    echo "FAIL  $1 -> $got, not $2"
    status=1
  fi
}

check 'Mason Bees in Spring' mason-bees-in-spring
check 'Nests:  mud & reeds' nests-mud-reeds
check 'Top 10 flowers' top-10-flowers
exit $status
