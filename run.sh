#!/usr/bin/env bash
# Builds eigenlab, and regenerates both papers' figures, claims and report. The arguments are those of `eigenlab paper`.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
if ! command -v go >/dev/null; then
  echo "run.sh: Go is not installed; see https://go.dev/doc/install" >&2
  exit 2
fi
version=$(git -C "$root" describe --tags --always --dirty 2>/dev/null || true)
go build -C "$root" -ldflags "-X github.com/eigenlab/eigenlab/harness/run.buildVersion=$version" -o bin/ ./cmd/eigenlab
exec "$root/bin/eigenlab" paper "$@"
