#!/bin/sh
# write.sh FORMAT CONSORT: leaves in the folder FORMAT a checkpoint with rows, and a log of later changes.
set -eu
here=$(cd "$(dirname "$0")" && pwd) project=$(mktemp -d)
cp "$here/main.dl" "$project"
run() { "$consort" -C "$project" --db memory "$@"; }
consort=$2
{
  echo n,name,x,amount,day,seen,ok
  seq 1 5000 | sed 's/.*/&,name &,&.5,&.25,2026-01-31,2026-01-31 12:00:00,true/'
} >"$project/rows.csv"
run sync
run insert kept "$project/rows.csv"
run delete 'kept(n: 2)'
printf 'n,name,x,amount,day,seen,ok\n-9223372036854775808,name 1,-1.5,123456789012345678901234.56,,,false\n' >"$project/rows.csv"
run insert kept "$project/rows.csv"
mkdir "$here/$1"
cp "$project"/.consort/memory/*.* "$here/$1"
# The rest of the log is zeros.
truncate -s 4096 "$here/$1"/*.log
