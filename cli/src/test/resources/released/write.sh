#!/usr/bin/env bash
# Writes the fixtures of one format. README.md says when, and with which Consort.
# usage: write.sh FOLDER CONSORT URL, where URL names an empty PostgreSQL database
set -euo pipefail
fixtures=$(cd "$1" && pwd) launcher=$2 url=$3
# Neither the machine nor the account may leave its name in a fixture.
work=/tmp/consort-fixtures
mkdir "$work"
trap 'rm -rf "$work"' EXIT

consort() { "$launcher" "$@" >&2; }
alice() { consort -C ../alice --schema alice "$@"; }
typed() { printf '$'; for word; do [[ $word == *[\ \(]* ]] && printf " '%s'" "$word" || printf ' %s' "$word"; done; echo; }
# The test runs both kinds of command again, and compares the output of the second.
act() { typed "$@"; consort "$@"; echo ...; }
ask() { typed "$@"; "$launcher" "$@"; }
show_all() { for name in $relations; do ask show "$name" --format json; done; }
question='SELECT paid, max(weight) FROM sale GROUP BY paid'

history() {
  alice sync
  alice insert 'specimen(1, "Pan paniscus", 45.5, date("2026-01-31"))' 'specimen(2, "Yeti", null, null)' 'site("Lomako", 400.5)'
  alice publish
  consort pull
  consort insert 'note("oak", "old|tall|9")' 'note("oak", "old|tall|9")' 'note("fern", "hidden")' 'note("tree", null)' \
    'hers("Pan", "tan")' 'his("Pan", "pink")' 'his("Pongo", "grey")' 'his("Lemur", "red")' 'his("Lemur", "black")'
  consort accept 'edge("ivy", "plant")' 'guide("Loris", "brown")'
  consort reject 'sale(id: 1)' 'ancestor("fern", "life")'
  consort publish
  alice insert 'specimen(3, "Pongo abelii", 60, date("2026-02-01"))'
  alice publish
  echo 'ash,tree' >>data/edge.csv
  consort pull
  consort query "$question"
  # This publication is left for the test to pull.
  alice delete 'specimen(id: 1)'
  alice publish
}

session() {
  show_all
  ask diff --format json
  ask conflicts --format json
  ask query "$question" --format json
  act verify
  act insert --strategy incremental 'note("elm", "sick")' 'hers("Lemur", "white")'
  act reject --strategy incremental 'sale(id: 5)' 'edge("plant", "life")'
  act forget --strategy incremental 'sale(id: 1)'
  act pull --strategy incremental
  act publish
  show_all
  ask why 'ancestor("fern", "plant")' --as count
  ask query "$question" --format json
  act verify
}

# usage: write NAME PROVENANCE EXCHANGE
write() {
  rm -rf "${work:?}"/*
  cp -R "$fixtures"/{alice,carol} "$work"
  mkdir "$work/exchange"
  cd "$work/carol"
  [ "$1" != postgres ] || cp "$fixtures/tables.dl" .
  printf 'name = "alice"\nexchange = "%s"\n' "$3" >../alice/consort.toml
  printf 'name = "carol"\nprovenance = "%s"\nexchange = "%s"\n' "$2" "$3" >consort.toml
  relations="$(sed -nE 's/^(source|relation|CREATE VIEW) (\w+).*/\2/p' ./*.dl ./*.sql) alice.specimen alice.species"
  history
  if [ "$1" = postgres ]; then
    pg_dump --no-owner --inserts --exclude-schema=alice "$url" | grep -v '^\\' >../dump.sql
  fi
  mkdir ../saved
  cp -R ../carol ../exchange ../saved
  [ "$1" != postgres ] || { mv ../dump.sql ../saved; sed -i '/^exchange/d' ../saved/carol/consort.toml; }
  session >../saved/session.txt
  jar --create --no-manifest --file "$fixtures/$1.zip" -C ../saved .
}

write embedded on-demand ../exchange
write embedded-provenance stored ../exchange
psql --quiet "$url" <<'SQL'
CREATE TABLE shop (name text);
CREATE TABLE visit (id int, shop text);
INSERT INTO shop VALUES ('north'), ('Süd');
INSERT INTO visit VALUES (1, 'north'), (2, 'west');
SQL
export CONSORT_DB=$url
write postgres stored "$url"
