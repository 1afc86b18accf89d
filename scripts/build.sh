#!/usr/bin/env bash
# Usage: build.sh [--headless]
# Builds Osmia into build/bin: the CLI (osmia), the window and the tray, and on macOS Osmia.app.
#   --headless  on Linux, build only the CLI, which needs no GTK and serves the page to a browser
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

case ${1:-} in "" | --headless) ;; *) usage "$1" ;; esac
parts=$tools/parts

build_page() {
  local sources stamp=$parts/page.sum
  sources=$(find frontend \( -name node_modules -o -path frontend/dist -o -path frontend/test -o -path frontend/bench \) -prune \
    -o -type f -exec cksum {} + | sort | cksum)
  [ -f frontend/dist/index.html ] && [ "$sources" = "$(cat "$stamp" 2>/dev/null)" ] && return
  need_modules frontend
  say "Building the page"
  (cd frontend && npm run --silent build -- --logLevel warn >&2)
  echo "$sources" >"$stamp"
}

compile() { go build -tags "$tags" -ldflags '-s -w' -o "$parts/$1" "$2"; }

# A program in build/bin changes only when its code has, which is how run.sh knows what to restart.
publish() {
  cmp -s "$parts/$1" "$bin/$1" && return
  cp "$parts/$1" "$bin/.$1.$$"
  mv -f "$bin/.$1.$$" "$bin/$1"
  say "Built build/bin/$1"
}

publish_bundle() {
  local name
  go run ./app/bundle -programs "$parts" -out "$bin/Osmia.app"
  for name in osmia osmia-window osmia-tray; do
    (cd "$bin" && ln -sf "$(find Osmia.app -type f -name "$name")" "$name")
  done
}

need_toolchain
mkdir -p "$bin" "$parts"
build_page
[ -e "$parts/osmia" ] || say "Compiling; the first time takes a few minutes"
compile osmia ./core/cmd/osmia
if on_mac; then
  compile osmia-window ./app
  compile osmia-tray ./app/tray
  publish_bundle
  exit
fi
publish osmia
[ "${1:-}" != --headless ] || exit 0
if ! need_gtk; then
  say "The window needs GTK 3 and WebKitGTK 4.1, so only the CLI was built. 'osmia open' will use a browser."
  exit
fi
compile osmia-window ./app
publish osmia-window
compile osmia-tray ./app/tray
publish osmia-tray
