package dev.consort.engine.replication;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads version 1 of the messages of {@code pgoutput}, and remembers each table's layout. */
final class PgOutput {
  private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

  private final Map<Long, TableLayout> layouts = new HashMap<>();

  /** Null for a message that changes nothing, such as one about a type or an origin. */
  @Nullable StreamMessage read(ByteBuffer message) {
    byte kind = message.get();
    return switch (kind) {
      case 'B' ->
          new StreamMessage.Begin(
              message.getLong(),
              EPOCH.plus(message.getLong(), ChronoUnit.MICROS),
              message.getInt());
      case 'C' -> new StreamMessage.Commit(message.getLong(message.position() + 1 + Long.BYTES));
      case 'I', 'U', 'D' -> change(kind, message);
      case 'T' -> truncation(message);
      case 'R' -> {
        TableLayout layout = layout(message);
        layouts.put(layout.id(), layout);
        yield null;
      }
      default -> null;
    };
  }

  private StreamMessage change(byte kind, ByteBuffer message) {
    TableLayout table = Objects.requireNonNull(layouts.get(id(message)));
    StreamedTuple before = null;
    StreamedTuple after = null;
    while (message.hasRemaining()) {
      if (message.get() == 'N') {
        after = new StreamedTuple(message);
      } else {
        before = new StreamedTuple(message);
      }
    }
    return new StreamMessage.RowChange(table, kind == 'I', before, after, message.limit());
  }

  private static StreamMessage truncation(ByteBuffer message) {
    int count = message.getInt();
    byte unusedOptions = message.get();
    List<Long> tables = new ArrayList<>();
    while (tables.size() < count) {
      tables.add(id(message));
    }
    return new StreamMessage.Truncation(tables);
  }

  private static TableLayout layout(ByteBuffer message) {
    long id = id(message);
    String unusedSchema = name(message);
    String unusedName = name(message);
    boolean sendsWholeRows = message.get() == 'f';
    List<TableLayout.SentColumn> columns = new ArrayList<>();
    for (int left = message.getShort(); left > 0; left--) {
      boolean isKey = (message.get() & 1) != 0;
      columns.add(new TableLayout.SentColumn(name(message), id(message), isKey));
      int unusedModifier = message.getInt();
    }
    return new TableLayout(id, sendsWholeRows, columns);
  }

  private static long id(ByteBuffer message) {
    return Integer.toUnsignedLong(message.getInt());
  }

  private static String name(ByteBuffer message) {
    int start = message.position();
    int length = 0;
    while (message.get() != 0) {
      length++;
    }
    return new String(
        message.array(), message.arrayOffset() + start, length, StandardCharsets.UTF_8);
  }
}
