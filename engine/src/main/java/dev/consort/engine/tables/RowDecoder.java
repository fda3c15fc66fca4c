package dev.consort.engine.tables;

import dev.consort.engine.replication.StreamMessage.RowChange;
import dev.consort.engine.replication.StreamedTuple;
import dev.consort.engine.replication.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the changes that are sent under one layout of a table. Columns are found by name. */
final class RowDecoder {
  private static final String ALTERED = "its columns or its replica identity were altered";

  private record Value(int position, int sentAt, StreamedValues values, boolean isLenient) {}

  private final TableLayout layout;
  private final RowKey key;
  private final int width;
  private final List<Value> values = new ArrayList<>();
  private final int[] keySentAt;

  RowDecoder(
      TableLayout layout,
      RowKey key,
      List<ColumnReading> columns,
      int width,
      UnreadColumns unread) {
    this.layout = layout;
    this.key = key;
    this.width = width;
    List<String> names = layout.columns().stream().map(TableLayout.SentColumn::name).toList();
    for (ColumnReading column : columns) {
      int sentAt = names.indexOf(column.from().name());
      if (sentAt < 0
          || layout.columns().get(sentAt).typeId() != Long.parseLong(column.from().typeId())) {
        throw new StreamDoubt(ALTERED);
      }
      boolean isLenient = unread.misfitting().contains(column.position());
      values.add(new Value(column.position(), sentAt, StreamedValues.of(column), isLenient));
    }
    List<String> sentKey =
        layout.columns().stream()
            .filter(column -> column.isKey() && !layout.sendsWholeRows())
            .map(TableLayout.SentColumn::name)
            .sorted()
            .toList();
    if (layout.sendsWholeRows() != key.isWholeRow() || !sentKey.equals(key.columns())) {
      throw new StreamDoubt(ALTERED);
    }
    this.keySentAt = key.columns().stream().mapToInt(names::indexOf).toArray();
  }

  @SuppressWarnings("ReferenceEquality") // A stream makes a layout once, and sends it rarely.
  boolean reads(TableLayout other) {
    return layout == other;
  }

  RowEdit read(RowChange change) {
    StreamedTuple after = change.after();
    StreamedTuple before = Objects.requireNonNullElse(change.before(), after);
    @Nullable Object[] newRow = after == null ? null : numbered(values(after), after, before);
    if (change.isInsertion()) {
      return new RowEdit(null, false, newRow);
    }
    @Nullable Object[] oldRow = key.isWholeRow() ? values(before) : new Object[width + 1];
    return new RowEdit(numbered(oldRow, before, before), key.isWholeRow(), newRow);
  }

  private @Nullable Object[] values(StreamedTuple tuple) {
    @Nullable Object[] row = new Object[width + 1];
    for (Value value : values) {
      String text = tuple.text(value.sentAt());
      if (text != null) {
        row[value.position()] = value.values().read(text);
        if (row[value.position()] == null && !value.isLenient()) {
          throw new StreamDoubt("it has held a value that does not fit");
        }
      } else if (tuple.isUnchanged(value.sentAt())) {
        row[value.position()] = RowEdit.UNCHANGED;
      }
    }
    return row;
  }

  /** A large key that an update left alone is sent only as the old one. */
  private @Nullable Object[] numbered(
      @Nullable Object[] row, StreamedTuple tuple, StreamedTuple before) {
    List<String> texts = new ArrayList<>(keySentAt.length);
    for (int sentAt : keySentAt) {
      String text = (tuple.isUnchanged(sentAt) ? before : tuple).text(sentAt);
      if (text == null) {
        throw new StreamDoubt("a change came without its key");
      }
      texts.add(text);
    }
    try {
      row[width] = key.isWholeRow() ? SourceTable.PART : key.number(texts);
    } catch (NumberFormatException retyped) {
      throw new StreamDoubt(ALTERED);
    }
    return row;
  }
}
