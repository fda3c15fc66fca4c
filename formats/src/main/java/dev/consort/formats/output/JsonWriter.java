package dev.consort.formats.output;

import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one object per line. */
final class JsonWriter extends TextWriter {
  private final List<String> keys;

  JsonWriter(Writer out, List<String> columns) {
    super(out);
    keys = columns.stream().map(column -> ValueSpelling.json(column) + ":").toList();
  }

  @Override
  public void write(List<? extends @Nullable Object> row) {
    text.append('{');
    for (int i = 0; i < keys.size(); i++) {
      if (i > 0) {
        text.append(',');
      }
      ValueSpelling.appendJson(text.append(keys.get(i)), row.get(i));
    }
    text.append('}');
    endLine();
  }
}
