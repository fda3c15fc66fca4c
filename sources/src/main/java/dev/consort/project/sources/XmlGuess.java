package dev.consort.project.sources;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageLimits;
import dev.consort.broker.message.MessageParser;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.StatedEncoding;
import dev.consort.broker.message.XmlCursor;
import dev.consort.broker.split.SplitPath;
import dev.consort.broker.split.Splitter;
import dev.consort.formats.FileLayout;
import dev.consort.formats.Format;
import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Guesses the rows and columns of XML. The rows are the commonest element at the highest level
 * where one repeats. The columns are the texts and attributes that no row has twice.
 */
final class XmlGuess {
  private static final int DEEPEST_ROWS = 4;
  private static final int DEEPEST_COLUMN = 3;

  private final MessageParser parser = new MessageParser(MessageLimits.DEFAULT);
  private final Input input;
  private final Set<String> paths = new LinkedHashSet<>();
  private final Set<String> repeated = new LinkedHashSet<>();

  XmlGuess(Input input) {
    this.input = input;
  }

  FileLayout layout(@Nullable String givenRows) {
    try {
      String rows = givenRows == null ? rows() : givenRows;
      try (InputStream bytes = input.open();
          var splitter = new Splitter(bytes, encoding(), new SplitPath(rows), parser, false)) {
        for (Message row = splitter.next(); row != null; row = splitter.next()) {
          note(row, 1, "", new HashSet<>());
        }
      }
      paths.removeAll(repeated);
      List<String> omissions =
          repeated.isEmpty()
              ? List.of()
              : List.of(
                  "what a row has more than once is left out: "
                      + String.join(", ", repeated.stream().limit(12).toList())
                      + (repeated.size() > 12 ? " and more" : ""));
      return new FileLayout(
          Format.XML, "", Map.of("rows", rows), Map.of(), List.copyOf(paths), omissions);
    } catch (MessageException malformed) {
      throw new FormatException(
          malformed.reason(), input.name(), malformed.line(), malformed.column(), null);
    } catch (IllegalArgumentException invalid) {
      throw new FormatException(
          "in the option `rows`: " + invalid.getMessage(), input.name(), null);
    } catch (IOException failure) {
      throw FormatException.unreadable(input.name(), 0, failure);
    }
  }

  private String rows() throws MessageException, IOException {
    List<Map<String, Long>> countsByDepth = new ArrayList<>();
    List<String> open = new ArrayList<>();
    try (InputStream bytes = input.open();
        XmlCursor cursor = parser.open(bytes, encoding(), false)) {
      while (cursor.nextElement()) {
        int depth = cursor.depth();
        if (depth <= DEEPEST_ROWS) {
          open.subList(depth - 1, open.size()).clear();
          open.add(cursor.name().local());
          if (countsByDepth.size() < depth) {
            countsByDepth.add(new LinkedHashMap<>());
          }
          countsByDepth.get(depth - 1).merge("/" + String.join("/", open), 1L, Long::sum);
        }
      }
    }
    for (Map<String, Long> counts : countsByDepth) {
      var commonest = counts.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow();
      if (commonest.getValue() > 1) {
        return commonest.getKey();
      }
    }
    return "/" + open.get(0);
  }

  /** Notes the attributes and children of an element, or else the element's own text. */
  private void note(Message row, int element, String path, Set<String> inThisRow) {
    String prefix = path.isEmpty() ? "" : path + "/";
    boolean hasElements = false;
    boolean hasAttributes = false;
    boolean hasText = false;
    for (int node = element + 1; node < row.end(element); node = row.end(node)) {
      if (row.kind(node) == NodeKind.ATTRIBUTE) {
        hasAttributes = true;
        add(prefix + "@" + row.name(node).local(), inThisRow);
      } else if (row.kind(node) == NodeKind.ELEMENT) {
        hasElements = true;
        if (row.depth(element) <= DEEPEST_COLUMN) {
          note(row, node, prefix + row.name(node).local(), inThisRow);
        }
      } else if (row.kind(node) == NodeKind.TEXT) {
        hasText |= !row.value(node).isBlank();
      }
    }
    boolean isAgain = !inThisRow.add(path);
    if (hasText || !(hasElements || hasAttributes || path.isEmpty())) {
      paths.add(path.isEmpty() ? "." : path);
      if (isAgain) {
        repeated.add(path);
      }
    }
  }

  private void add(String attribute, Set<String> inThisRow) {
    paths.add(attribute);
    if (!inThisRow.add(attribute)) {
      repeated.add(attribute);
    }
  }

  private StatedEncoding encoding() {
    return StatedEncoding.unlessDeclared(input.encoding());
  }
}
