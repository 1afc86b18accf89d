#!/usr/bin/env bash
# Usage: test.sh [STAGE...]
# Builds Osmia and runs every check, or only the named stages. A failed stage does not stop the rest.
#   lint       golangci-lint, ShellCheck, ESLint and the TypeScript compiler
#   generated  the store's queries and the page's API types are current
#   macos      go vet for both Mac architectures
#   go         the Go tests, with the race detector
#   page       the page's unit and browser tests
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

stage_lint() {
  need_tool golangci-lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint v2.15.0
  need_commands shellcheck
  "$tools/golangci-lint" run
  shellcheck -x scripts/*.sh .ci/run
  npm --prefix frontend run --silent lint
  npm --prefix frontend run --silent typecheck
}

stage_generated() {
  need_tool sqlc github.com/sqlc-dev/sqlc/cmd/sqlc v1.31.1
  (cd core/store && "$tools/sqlc" diff) || fail "the store's Go is out of date; run build/tools/sqlc generate -f core/store/sqlc.yaml"
  local before types=frontend/src/api/schema.ts
  before=$(cksum "$types")
  npm --prefix frontend run --silent generate
  [ "$before" = "$(cksum "$types")" ] || fail "$types was out of date and has been generated again; commit it"
}

stage_macos() {
  local arch
  for arch in amd64 arm64; do
    GOOS=darwin GOARCH=$arch CGO_ENABLED=0 go vet ./...
  done
}

stage_go() {
  need_commands git git-lfs fish zsh python3
  # Claude Code's sandbox.
  on_mac || { has bwrap && has socat; } || need_debian bubblewrap socat
  need_desktop
  need_modules build/harnesses
  # Tests start copies of themselves, and the detector would hold each for a second as it exits.
  GORACE=atexit_sleep_ms=0 go test -race -count=1 -tags sqlite_fts5 ./...
}

stage_page() {
  need_commands git
  need_browser
  need_modules build/harnesses
  npm --prefix frontend test --silent
  npm --prefix frontend run --silent test:browser
}

[ $# -gt 0 ] || set -- lint generated macos go page
for stage; do declare -F "stage_$stage" >/dev/null || usage "$stage"; done

need_toolchain
need_gtk
need_modules frontend
scripts/build.sh
export OSMIA_TEST_BINARY=$bin/osmia

failed=
for stage; do
  say "Stage $stage"
  began=$SECONDS
  # Run in a condition, a stage would carry on past its errors.
  set +e
  (
    set -e
    "stage_$stage"
  )
  status=$?
  set -e
  [ $status = 0 ] || failed="$failed $stage"
  say "Stage $stage took $((SECONDS - began)) s"
done
[ -z "$failed" ] || fail "these stages failed:$failed"
say "Everything passed in $SECONDS s"
