package dev.consort.engine.tables;

import dev.consort.algebra.Digests;
import dev.consort.engine.sql.TableNames;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The replica identity of one table that holds rows, and the number that it gives each of them.
 *
 * <p>The stream names the row that an update or a deletion replaces only by its key, which a source
 * need not declare. So each stored row ends in a number made from its key. Two keys may share a
 * number: a change that then finds two rows has the table compared in full.
 *
 * @param columns the key's columns in order of name. There are none if whole rows are sent
 * @param isInteger whether the key is one integer, which is its own number
 * @param isAmongOthers whether the source has other such tables, in which the same key may occur
 */
record RowKey(long table, List<String> columns, boolean isInteger, boolean isAmongOthers) {
  private static final String SEPARATOR = "\t";

  boolean isWholeRow() {
    return columns.isEmpty();
  }

  /** The number of the row whose key prints as these texts. */
  long number(List<String> texts) {
    long number =
        isInteger
            ? Long.parseLong(texts.get(0))
            : ByteBuffer.wrap(
                    Digests.sha256()
                        .digest(String.join(SEPARATOR, texts).getBytes(StandardCharsets.UTF_8)))
                .getLong();
    return isAmongOthers ? number ^ (table << Integer.SIZE) : number;
  }

  /** The same for the rows of all these tables, as SQL. */
  static String numbering(Collection<RowKey> keys) {
    Map<String, List<String>> tables = new TreeMap<>();
    for (RowKey key : keys) {
      tables.computeIfAbsent(key.sql(), unused -> new ArrayList<>()).add(String.valueOf(key.table));
    }
    if (tables.size() <= 1) {
      return tables.keySet().stream().findFirst().orElse(String.valueOf(SourceTable.PART));
    }
    var cases = new StringBuilder("CASE");
    tables.forEach(
        (number, ids) ->
            cases.append(
                " WHEN tableoid = ANY ('{%s}'::oid[]) THEN %s"
                    .formatted(String.join(",", ids), number)));
    return cases + " END";
  }

  private String sql() {
    if (isWholeRow()) {
      return String.valueOf(SourceTable.PART);
    }
    String values = columns.stream().map(TableNames::quote).collect(Collectors.joining(", "));
    String number =
        isInteger
            ? values + "::bigint"
            : "('x' || encode(sha256(convert_to(concat_ws('%s', %s), 'UTF8')), 'hex'))::bit(64)::bigint"
                .formatted(SEPARATOR, values);
    return isAmongOthers ? number + " # (tableoid::bigint << 32)" : number;
  }
}
