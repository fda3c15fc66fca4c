#!/usr/bin/env bash
# Writes this folder's archive. ../README.md says with which Consort.
# usage: write.sh CONSORT
set -euo pipefail
fixtures=$(cd "$(dirname "$0")" && pwd) consort=$1 work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -R "$fixtures/project/." "$work"
cd "$work"
"$consort" sync
"$consort" insert 'visit(true, "1.50", 0)' 'visit(false, "2", 60)'
jar --create --no-manifest --file "$fixtures/embedded.zip" .
