package dev.consort.engine.postgres;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.values.Domain;
import dev.consort.engine.scalars.PostgresScalars;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/** Rows in the text format of {@code COPY}, on their way into a table. */
final class CopyText implements AutoCloseable {
  private static final int BUFFER_CHARACTERS = 1 << 16;
  private static final String NULL = "\\N";
  private static final String ESCAPED = "\\\t\n\r";
  private static final String ESCAPES = "\\tnr";

  private final Session session;
  private final CopyIn copy;
  private final StringBuilder buffer = new StringBuilder();

  /** Until this is closed, the session can do nothing else. */
  CopyText(Session session, ServerTable table) {
    this.session = session;
    this.copy = session.copy("COPY " + table.reference() + " FROM STDIN");
  }

  /** A value of a {@link Type}'s Java class, as the server reads it. */
  static @Nullable String text(@Nullable Object value) {
    return value == null ? null : Objects.requireNonNull(Domain.ofValue(value)).exactText(value);
  }

  static void append(StringBuilder lines, @Nullable Object[] row) {
    for (int column = 0; column < row.length; column++) {
      Object value = row[column];
      if (value instanceof Long number) {
        lines.append(number.longValue());
      } else if (value == null) {
        lines.append(NULL);
      } else {
        escape(
            lines,
            PostgresScalars.storable(
                value instanceof String text ? text : String.valueOf(text(value))));
      }
      lines.append(column + 1 < row.length ? '\t' : '\n');
    }
  }

  static @Nullable String[] parse(String line) {
    @Nullable String[] row = new String[line.split("\t", -1).length];
    int column = 0;
    for (String field : line.split("\t", -1)) {
      var text = new StringBuilder();
      for (int at = 0; at < field.length() && !field.equals(NULL); at++) {
        char next = field.charAt(at);
        text.append(next == '\\' ? ESCAPED.charAt(ESCAPES.indexOf(field.charAt(++at))) : next);
      }
      row[column++] = field.equals(NULL) ? null : text.toString();
    }
    return row;
  }

  void add(@Nullable Object[] row) {
    append(buffer, row);
    if (buffer.length() > BUFFER_CHARACTERS) {
      send();
    }
  }

  /** Returns the number of rows. */
  long finish() {
    send();
    return session.attempt(unused -> copy.endCopy());
  }

  @Override
  public void close() {
    if (copy.isActive()) {
      session.attempt(
          unused -> {
            copy.cancelCopy();
            return true;
          });
    }
  }

  private void send() {
    Cancellation.current().check();
    byte[] bytes = buffer.toString().getBytes(StandardCharsets.UTF_8);
    buffer.setLength(0);
    session.attempt(
        unused -> {
          copy.writeToCopy(bytes, 0, bytes.length);
          return true;
        });
  }

  private static void escape(StringBuilder lines, String text) {
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      int escape = next == '\\' || next < ' ' ? ESCAPED.indexOf(next) : -1;
      if (escape < 0) {
        lines.append(next);
      } else {
        lines.append('\\').append(ESCAPES.charAt(escape));
      }
    }
  }
}
