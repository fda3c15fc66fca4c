package dev.consort.cli.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Appends each subscription's deliveries to a file of its own. Lines gather in memory and go out a
 * file at a time, so that one file is open however many subscriptions there are.
 */
final class Mailboxes implements RowWriter {
  private static final int MOST_WAITING_CHARACTERS = 4 << 20;
  private static final int LONGEST_NAME = 160;

  private final Path folder;
  private final int subscriptionColumn;
  private final StringWriter line = new StringWriter();
  private final RowWriter json;
  private final Map<String, StringBuilder> waiting = new LinkedHashMap<>();
  private long waitingCharacters;

  Mailboxes(Path folder, List<String> columns) throws IOException {
    this.folder = Files.createDirectories(folder);
    subscriptionColumn = columns.indexOf("subscription");
    json = OutputFormat.JSON.open(line, columns);
  }

  @Override
  public void write(List<? extends @Nullable Object> row) {
    json.write(row);
    json.flush();
    String id = String.valueOf(row.get(subscriptionColumn));
    waiting.computeIfAbsent(id, absent -> new StringBuilder()).append(line.getBuffer());
    waitingCharacters += line.getBuffer().length();
    line.getBuffer().setLength(0);
    if (waitingCharacters > MOST_WAITING_CHARACTERS) {
      flush();
    }
  }

  @Override
  public void flush() {
    for (var boxes = waiting.entrySet().iterator(); boxes.hasNext(); ) {
      Map.Entry<String, StringBuilder> box = boxes.next();
      try {
        Files.write(
            folder.resolve(fileName(box.getKey())),
            box.getValue().toString().getBytes(UTF_8),
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      boxes.remove();
    }
    waitingCharacters = 0;
  }

  @Override
  public void close() {
    flush();
  }

  /** An id is text, never a path: all but plain characters are escaped as in a URL. */
  static String fileName(String id) {
    StringBuilder name = new StringBuilder();
    for (byte unit : id.getBytes(UTF_8)) {
      boolean plain =
          (unit > 0 && Character.isLetterOrDigit(unit))
              || unit == '_'
              || unit == '-'
              || (unit == '.' && !name.isEmpty());
      name.append(plain ? (char) unit : "%" + HexFormat.of().withUpperCase().toHexDigits(unit));
    }
    if (name.length() > LONGEST_NAME) {
      name.replace(LONGEST_NAME, name.length(), "~" + UUID.nameUUIDFromBytes(id.getBytes(UTF_8)));
    }
    return name + ".jsonl";
  }
}
