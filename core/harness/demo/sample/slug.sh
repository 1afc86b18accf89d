#!/bin/sh
# Prints a title as a URL slug. Sample code for Osmia's demo.
printf '%s\n' "$*" |
  tr '[:upper:]' '[:lower:]' |
  sed -E 's/[^a-z0-9]+/-/g'
