-- PostgreSQL 15's catalogs, in DuckDB's SQL, as far as clients read them.

-- CatalogRows fills these three.
CREATE TABLE outline_type (oid int, array_oid int, name text, sql_name text, length int, category text);
CREATE TABLE outline_relation (
  number int, schema text, name text, is_source bool, is_kept bool, definition text, comment text);
CREATE TABLE outline_column (
  relation int, position int, name text, type int, modifier int, is_not_null bool, comment text);

CREATE VIEW pg_namespace AS
SELECT *, 10 AS nspowner, NULL::text[] AS nspacl
FROM (VALUES (11, 'pg_catalog'), (2200, 'public'), (13000, 'information_schema')
      UNION ALL
      SELECT 14000 + min(number), schema FROM outline_relation WHERE schema <> 'public' GROUP BY schema
     ) AS n(oid, nspname);

CREATE VIEW pg_class AS
SELECT 16384 + number AS oid, name AS relname, n.oid AS relnamespace, 0 AS reltype, 0 AS reloftype,
  10 AS relowner, 0 AS relam, 0 AS relfilenode, 0 AS reltablespace, 0 AS relpages,
  -1::double AS reltuples, 0 AS reltoastrelid, false AS relhasindex, false AS relisshared,
  'p' AS relpersistence, if(is_source, 'r', 'v') AS relkind,
  (SELECT count(*) FROM outline_column WHERE relation = number)::int AS relnatts, 0 AS relchecks,
  false AS relhasrules, false AS relhastriggers, false AS relhassubclass, false AS relrowsecurity,
  false AS relforcerowsecurity, true AS relispopulated, if(is_source, 'd', 'n') AS relreplident,
  false AS relispartition, NULL::text[] AS relacl, NULL::text[] AS reloptions, NULL::text AS relpartbound
FROM outline_relation JOIN main.pg_namespace n ON nspname = schema;

CREATE VIEW pg_type AS
SELECT *, 11 AS typnamespace, 10 AS typowner, typlen BETWEEN 1 AND 8 AS typbyval, 'b' AS typtype,
  true AS typisdefined, ',' AS typdelim, 0 AS typrelid, if(typlen < 0, 'x', 'p') AS typstorage,
  false AS typnotnull, 0 AS typbasetype, -1 AS typtypmod, 0 AS typndims, 0 AS typcollation,
  NULL::text AS typdefault, NULL::text[] AS typacl
FROM (SELECT oid, name, length, category, 0, array_oid, name || 'in' FROM outline_type
      UNION ALL
      SELECT array_oid, '_' || name, -1, 'A', oid, 0, 'array_in' FROM outline_type
     ) AS t(oid, typname, typlen, typcategory, typelem, typarray, typinput);

CREATE VIEW pg_attribute AS
SELECT 16384 + relation AS attrelid, name AS attname, type AS atttypid, -1 AS attstattarget,
  typlen AS attlen, position AS attnum, (typelem <> 0)::int AS attndims, modifier AS atttypmod,
  typstorage AS attstorage, '' AS attcompression, is_not_null AS attnotnull, false AS atthasdef,
  '' AS attidentity, '' AS attgenerated, false AS attisdropped, true AS attislocal,
  0 AS attinhcount, 0 AS attcollation, NULL::text[] AS attacl, NULL::text[] AS attoptions,
  NULL::text[] AS attfdwoptions
FROM outline_column JOIN main.pg_type ON oid = type;

CREATE VIEW pg_description AS
SELECT 16384 + number AS objoid, 1259 AS classoid, position AS objsubid, comment AS description
FROM (SELECT number, 0 AS position, comment FROM outline_relation
      UNION ALL SELECT relation, position, comment FROM outline_column)
WHERE comment <> '';

CREATE VIEW pg_roles AS
SELECT 10 AS oid, 'consort' AS rolname, false AS rolsuper, true AS rolinherit, false AS rolcreaterole,
  false AS rolcreatedb, true AS rolcanlogin, false AS rolreplication, -1 AS rolconnlimit,
  NULL::text AS rolvaliduntil, false AS rolbypassrls;
CREATE VIEW pg_database AS
SELECT 1 AS oid, getvariable('client_database')::text AS datname, 10 AS datdba, 6 AS encoding, 'c' AS datlocprovider,
  false AS datistemplate, true AS datallowconn, -1 AS datconnlimit, 0 AS dattablespace,
  'C' AS datcollate, 'C' AS datctype, NULL::text AS daticulocale, NULL::text[] AS datacl;
CREATE VIEW pg_settings AS
FROM (VALUES ('max_index_keys', '32'), ('max_identifier_length', '63'),
  ('default_transaction_isolation', 'repeatable read')) AS s(name, setting);
CREATE VIEW pg_tables AS
SELECT schema AS schemaname, name AS tablename, 'consort' AS tableowner, NULL::text AS tablespace,
  false AS hasindexes, false AS hasrules, false AS hastriggers, false AS rowsecurity
FROM outline_relation WHERE is_source;
CREATE VIEW pg_views AS
SELECT schema AS schemaname, name AS viewname, 'consort' AS viewowner, definition
FROM outline_relation WHERE NOT is_source;

-- A project has none of these.
CREATE TABLE pg_am (oid int, amname text, amtype text);
CREATE TABLE pg_attrdef (oid int, adrelid int, adnum int, adbin text);
CREATE TABLE pg_auth_members (roleid int, member int);
CREATE TABLE pg_collation (oid int, collname text, collnamespace int);
CREATE TABLE pg_constraint (
  oid int, conname text, connamespace int, contype text, condeferrable bool, condeferred bool,
  convalidated bool, conrelid int, contypid int, conindid int, conparentid int, confrelid int,
  confupdtype text, confdeltype text, conislocal bool, coninhcount int, connoinherit bool,
  conkey int[], confkey int[]);
CREATE TABLE pg_depend (classid int, objid int, objsubid int, refclassid int, refobjid int, refobjsubid int, deptype text);
CREATE TABLE pg_enum (oid int, enumtypid int, enumsortorder double, enumlabel text);
CREATE TABLE pg_extension (oid int, extname text, extnamespace int, extversion text);
CREATE TABLE pg_index (
  indexrelid int, indrelid int, indnatts int, indnkeyatts int, indisunique bool, indisprimary bool,
  indisclustered bool, indisvalid bool, indisreplident bool, indkey int[], indoption int[],
  indexprs text, indpred text);
CREATE TABLE pg_indexes (schemaname text, tablename text, indexname text, tablespace text, indexdef text);
CREATE TABLE pg_inherits (inhrelid int, inhparent int, inhseqno int, inhdetachpending bool);
CREATE TABLE pg_matviews (schemaname text, matviewname text, matviewowner text, ispopulated bool, definition text);
CREATE TABLE pg_policy (
  oid int, polname text, polrelid int, polcmd text, polpermissive bool, polroles int[], polqual text,
  polwithcheck text);
CREATE TABLE pg_proc (oid int, proname text, pronamespace int, prokind text, prorettype int, proretset bool);
CREATE TABLE pg_publication (oid int, pubname text, puballtables bool);
CREATE TABLE pg_publication_namespace (oid int, pnpubid int, pnnspid int);
CREATE TABLE pg_publication_rel (oid int, prpubid int, prrelid int, prqual text, prattrs int[]);
CREATE TABLE pg_range (rngtypid int, rngsubtype int, rngmultitypid int);
CREATE TABLE pg_rewrite (oid int, rulename text, ev_class int, ev_enabled text);
CREATE TABLE pg_sequence (
  seqrelid int, seqstart bigint, seqincrement bigint, seqmax bigint, seqmin bigint, seqcache bigint, seqcycle bool);
CREATE TABLE pg_statistic_ext (oid int, stxrelid int, stxname text, stxnamespace int, stxkind text[], stxstattarget int);
CREATE TABLE pg_tablespace (oid int, spcname text);
CREATE TABLE pg_trigger (oid int, tgrelid int, tgname text, tgenabled text, tgisinternal bool);

-- CatalogSql puts `pg_own_` before each call of one of these. Their parameters start with `_`, so
-- that no column has such a name, and their subqueries show no column that an argument could mean.
CREATE MACRO pg_own_quote_ident(_name) AS
  if(regexp_full_match(_name, '[a-z_][a-z0-9_]*'), _name, '"' || replace(_name, '"', '""') || '"');
CREATE MACRO pg_own_array_upper(_array, _dimension) AS nullif(len(_array), 0);
CREATE MACRO pg_own_current_schemas(_implicit) AS if(_implicit, ['pg_catalog', 'public'], ['public']);
CREATE MACRO pg_own_array_remove(_array, _value) AS list_filter(_array, lambda _each: _each <> _value);
-- Clients build JSON only of identity columns, and there are none.
CREATE MACRO pg_own_json_build_object(_a, _b, _c, _d, _e, _f, _g, _h, _i, _j, _k, _l, _m, _n) AS NULL::text;
CREATE MACRO pg_own__pg_expandarray(_array) AS {'x': _array[1], 'n': 1};

CREATE VIEW known_class AS
SELECT 16384 + number, if(schema = 'public', '', schema || '.') || name, schema, definition FROM outline_relation
UNION ALL
VALUES (1259, 'pg_class', '', ''), (1247, 'pg_type', '', ''), (1255, 'pg_proc', '', ''),
  (2615, 'pg_namespace', '', ''), (2606, 'pg_constraint', '', ''), (3079, 'pg_extension', '', '');
CREATE VIEW known_type AS
SELECT oid, sql_name, name FROM outline_type
UNION ALL SELECT array_oid, sql_name || '[]', '_' || name FROM outline_type;

CREATE MACRO pg_own_to_regclass(_name) AS (
  SELECT min(_o) FROM known_class k(_o, _n, _s, _d)
  WHERE lower(_n) = regexp_replace(lower(replace(_name, '"', '')), '^(public|pg_catalog)\.', '') OR _o::text = _name);
CREATE MACRO pg_own_to_regtype(_name) AS (SELECT min(_o) FROM known_type k(_o, _n, _s) WHERE _name IN (_n, _s));
CREATE MACRO pg_own_require_regclass(_name) AS
  coalesce(pg_own_to_regclass(_name), error('no such relation: ' || _name));
CREATE MACRO pg_own_require_regtype(_name) AS pg_own_to_regtype(_name);
CREATE MACRO pg_own_require_regproc(_name) AS replace(_name, 'pg_catalog.', '');
CREATE MACRO pg_own_require_regnamespace(_name) AS (SELECT min(_o) FROM main.pg_namespace k(_o, _n, _w, _a) WHERE _n = _name);
CREATE MACRO pg_own_name_regclass(_oid) AS (SELECT min(_n) FROM known_class k(_o, _n, _s, _d) WHERE _o = _oid);
CREATE MACRO pg_own_name_regtype(_oid) AS (SELECT min(_n) FROM known_type k(_o, _n, _s) WHERE _o = _oid);
CREATE MACRO pg_own_name_regnamespace(_oid) AS (SELECT min(_n) FROM main.pg_namespace k(_o, _n, _w, _a) WHERE _o = _oid);

CREATE MACRO pg_own_format_type(_oid, _modifier) AS pg_own_name_regtype(_oid) || CASE
  WHEN coalesce(_modifier, -1) < 0 THEN ''
  WHEN _oid = 1700 THEN '(' || ((_modifier - 4) >> 16) || ',' || ((_modifier - 4) & 65535) || ')'
  ELSE '(' || (_modifier - 4) || ')' END;
CREATE MACRO pg_own_col_description(_oid, _position) AS (
  SELECT min(_d) FROM main.pg_description k(_o, _c, _p, _d) WHERE _o = _oid::bigint AND _p = _position);
CREATE MACRO pg_own_obj_description(_oid) AS pg_own_col_description(_oid, 0),
  (_oid, _catalog) AS pg_own_col_description(_oid, 0);
CREATE MACRO pg_own_shobj_description(_oid, _catalog) AS NULL::text;
CREATE MACRO pg_own_pg_get_viewdef(_oid) AS (SELECT min(_d) FROM known_class k(_o, _n, _s, _d) WHERE _o = _oid),
  (_oid, _pretty) AS (SELECT min(_d) FROM known_class k(_o, _n, _s, _d) WHERE _o = _oid);
CREATE MACRO pg_own_pg_table_is_visible(_oid) AS
  _oid IN (SELECT _o FROM known_class k(_o, _n, _s, _d) WHERE _s = 'public');
CREATE MACRO pg_own_pg_type_is_visible(_oid) AS true;
CREATE MACRO pg_own_pg_function_is_visible(_oid) AS true;
CREATE MACRO pg_own_pg_get_userbyid(_oid) AS 'consort';
CREATE MACRO pg_own_pg_encoding_to_char(_encoding) AS 'UTF8';
CREATE MACRO pg_own_pg_is_in_recovery() AS false;
CREATE MACRO pg_own_pg_relation_is_publishable(_oid) AS false;
CREATE MACRO pg_own_has_schema_privilege(_schema, _what) AS upper(_what) = 'USAGE',
  (_role, _schema, _what) AS upper(_what) = 'USAGE';
CREATE MACRO pg_own_pg_partition_ancestors(_oid) AS NULL::int;
CREATE MACRO pg_own_pg_table_size(_oid) AS NULL::bigint;
CREATE MACRO pg_own_pg_size_pretty(_bytes) AS _bytes || ' bytes';
CREATE MACRO pg_own_pg_get_expr(_tree, _oid) AS NULL::text, (_tree, _oid, _pretty) AS NULL::text;
CREATE MACRO pg_own_pg_get_constraintdef(_oid) AS NULL::text, (_oid, _pretty) AS NULL::text;
CREATE MACRO pg_own_pg_get_indexdef(_oid) AS NULL::text, (_oid, _position, _pretty) AS NULL::text;
CREATE MACRO pg_own_pg_get_ruledef(_oid, _pretty) AS NULL::text;
CREATE MACRO pg_own_pg_get_serial_sequence(_table, _column) AS NULL::text;
CREATE MACRO pg_own_pg_get_statisticsobjdef_columns(_oid) AS NULL::text;
CREATE MACRO pg_own_pg_get_function_result(_oid) AS NULL::text;
CREATE MACRO pg_own_pg_get_function_arguments(_oid) AS NULL::text;

-- information_schema, which DuckDB keeps for itself.
CREATE SCHEMA standard;
CREATE VIEW standard.schemata AS
SELECT getvariable('client_database')::text AS catalog_name, nspname AS schema_name, 'consort' AS schema_owner FROM memory.main.pg_namespace;
CREATE VIEW standard.tables AS
SELECT getvariable('client_database')::text AS table_catalog, schema AS table_schema, name AS table_name,
  if(is_source, 'BASE TABLE', 'VIEW') AS table_type, if(is_kept, 'YES', 'NO') AS is_insertable_into,
  'NO' AS is_typed
FROM main.outline_relation;
CREATE VIEW standard.views AS
SELECT getvariable('client_database')::text AS table_catalog, schema AS table_schema, name AS table_name,
  definition AS view_definition, 'NONE' AS check_option, 'NO' AS is_updatable, 'NO' AS is_insertable_into
FROM main.outline_relation WHERE NOT is_source;
CREATE VIEW standard.columns AS
SELECT getvariable('client_database')::text AS table_catalog, r.schema AS table_schema, r.name AS table_name, c.name AS column_name,
  position AS ordinal_position, NULL::text AS column_default, if(is_not_null, 'NO', 'YES') AS is_nullable,
  if(t.oid = type, sql_name, 'ARRAY') AS data_type,
  CASE WHEN type IN (1042, 1043) AND modifier >= 0 THEN modifier - 4 END AS character_maximum_length,
  CASE type WHEN 21 THEN 16 WHEN 23 THEN 32 WHEN 20 THEN 64 WHEN 700 THEN 24 WHEN 701 THEN 53
    WHEN 1700 THEN (nullif(modifier, -1) - 4) >> 16 END AS numeric_precision,
  CASE WHEN type = 1700 THEN 10 WHEN type IN (20, 21, 23, 700, 701) THEN 2 END AS numeric_precision_radix,
  CASE WHEN type = 1700 THEN (nullif(modifier, -1) - 4) & 65535 WHEN type IN (20, 21, 23) THEN 0 END AS numeric_scale,
  CASE WHEN type = 1082 THEN 0 WHEN type IN (1083, 1114, 1184, 1186) THEN 6 END AS datetime_precision,
  NULL::text AS collation_name, NULL::text AS domain_name, getvariable('client_database')::text AS udt_catalog,
  'pg_catalog' AS udt_schema, if(t.oid = type, '', '_') || t.name AS udt_name, 'NO' AS is_identity,
  'NEVER' AS is_generated, if(is_kept, 'YES', 'NO') AS is_updatable
FROM main.outline_column c
JOIN main.outline_relation r ON number = relation
JOIN main.outline_type t ON type IN (t.oid, array_oid);
CREATE TABLE standard.table_constraints (
  constraint_catalog text, constraint_schema text, constraint_name text, table_catalog text,
  table_schema text, table_name text, constraint_type text);
CREATE TABLE standard.key_column_usage (
  constraint_catalog text, constraint_schema text, constraint_name text, table_catalog text,
  table_schema text, table_name text, column_name text, ordinal_position int);
CREATE TABLE standard.routines (routine_catalog text, routine_schema text, routine_name text, routine_type text);
