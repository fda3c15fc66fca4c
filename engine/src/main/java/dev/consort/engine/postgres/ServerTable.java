package dev.consort.engine.postgres;

import dev.consort.engine.sql.TableNames;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real table, and what is known of it. The catalog remembers that of those that last. */
final class ServerTable implements BoundRows {
  /** A column's number of values, and that of equally common ones that would do as well. */
  record Variety(long values, long weighed) {
    static final Variety NONE = new Variety(1, 1);
  }

  private final String schema;
  private final RowShape shape;
  private final List<Index> indexes = new ArrayList<>();
  private String name;
  private long count;
  private boolean isCounted = true;
  private boolean wasSearched;
  private long writtenSinceAnalysis;
  private List<Long> distinct = List.of();
  private @Nullable WeightSums weights;

  /** An empty table of a quoted schema. */
  ServerTable(String schema, String name, RowShape shape) {
    this.schema = schema;
    this.name = name;
    this.shape = shape;
  }

  /** Reads what {@link #encode} wrote. */
  static ServerTable decode(String schema, String text) {
    List<String> parts = List.of(text.split(";", -1));
    var table = new ServerTable(schema, parts.get(0), RowShape.parse(parts.get(1)));
    List<Long> numbers = Stream.of(parts.get(2).split(" ", -1)).map(Long::valueOf).toList();
    table.count = numbers.get(0);
    table.isCounted = false;
    table.writtenSinceAnalysis = numbers.get(1);
    table.distinct = numbers.subList(2, numbers.size());
    parts.stream().skip(3).map(Index::parse).forEach(table.indexes::add);
    return table;
  }

  String encode() {
    String numbers =
        Stream.concat(Stream.of(count, writtenSinceAnalysis), distinct.stream())
            .map(String::valueOf)
            .collect(Collectors.joining(" "));
    return Stream.concat(Stream.of(name, shape, numbers), indexes.stream())
        .map(String::valueOf)
        .collect(Collectors.joining(";"));
  }

  @Override
  public RowShape shape() {
    return shape;
  }

  @Override
  public String reference() {
    return sibling(name);
  }

  @Override
  public long count() {
    return count;
  }

  /** Whether {@link #count} is exact. */
  boolean isCounted() {
    return isCounted;
  }

  String sibling(String object) {
    return schema + "." + TableNames.quote(object);
  }

  List<Index> indexes() {
    return indexes;
  }

  void rename(String newName) {
    name = newName;
  }

  /** Notes rows that came, or went if the number is negative. */
  void grow(long rows, boolean exactly) {
    count = Math.max(0, count + rows);
    isCounted &= exactly;
    writtenSinceAnalysis += Math.abs(rows);
    weights = null;
  }

  /** Whether a statement of this transaction has looked for a few of its present rows. */
  boolean wasSearched() {
    return wasSearched || !indexes.isEmpty();
  }

  void noteSearch() {
    wasSearched = true;
  }

  void empty() {
    wasSearched = false;
    count = 0;
    isCounted = true;
    writtenSinceAnalysis = 0;
    distinct = List.of();
    weights = null;
  }

  boolean needsAnalysis() {
    return writtenSinceAnalysis > Math.max(HeldRows.MOST, count / 2);
  }

  void analysed() {
    writtenSinceAnalysis = 0;
    distinct = List.of();
  }

  boolean knowsItsValues() {
    return distinct.size() == 2 * shape.types().size();
  }

  void learned(long rows, List<Variety> columns) {
    count = isCounted ? count : rows;
    distinct = columns.stream().flatMap(each -> Stream.of(each.values(), each.weighed())).toList();
  }

  /** About how many values a column has. See {@link KeyWorth} for the second argument. */
  long distinct(int column, boolean weighsCommon) {
    return knowsItsValues() && column < shape.types().size()
        ? Math.max(1, distinct.get(2 * column + (weighsCommon ? 1 : 0)))
        : 1;
  }

  WeightSums weights(Session session) {
    if (weights == null) {
      long[] sums = session.integers("SELECT " + WeightSums.SQL + " FROM " + reference());
      weights = new WeightSums(sums[0], sums[1], sums[2]);
    }
    return weights;
  }
}
