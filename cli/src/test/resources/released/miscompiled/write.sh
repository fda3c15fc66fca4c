#!/usr/bin/env bash
# Writes this folder's archives. ../README.md says with which Consort.
# usage: write.sh CONSORT URL, where URL names an empty PostgreSQL database
set -euo pipefail
fixtures=$(cd "$(dirname "$0")" && pwd) consort=$1 url=$2
# Iceberg stores whole paths, so the test of spark.zip unpacks it here too.
work=/tmp/consort-miscompiled
mkdir "$work"
trap 'rm -rf "$work"' EXIT

build() {
  cd "$work"
  rm -rf project
  cp -R "$fixtures/project" .
  cd project
  "$consort" sync
  "$consort" insert 'note(1, "first")' 'note(2, null)' 'note(3, "spam")'
  "$consort" reject 'note(id: 3)'
  "$consort" query 'SELECT max(tag) FROM tagged'
}
save() { jar --create --no-manifest --file "$fixtures/$1.zip" -C "$work/project" .; }

build
CONSORT_TOKEN=secret "$consort" serve --port 17317 &
curl --fail --silent --retry 60 --retry-connrefused --retry-delay 1 -H 'Authorization: Bearer secret' \
  -H 'Idempotency-Key: 41' http://127.0.0.1:17317/api/changes -d '{"relation":"note","weight":1,"row":{"id":4,"body":"sent"}}'
kill $!
wait
save embedded

CONSORT_DB='spark://local?warehouse=.consort/lake' build
save spark

CONSORT_DB=$url build
psql --quiet "$url" -c 'GRANT SELECT ON consort.tagged TO PUBLIC' -c 'CREATE VIEW public.mine AS SELECT tag FROM consort.tagged'
pg_dump --no-owner --inserts "$url" | grep -v '^\\' >dump.sql
save postgres
