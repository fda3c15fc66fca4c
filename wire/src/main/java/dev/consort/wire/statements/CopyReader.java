package dev.consort.wire.statements;

import dev.consort.wire.statements.CopyOptions.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads {@code COPY}, after that word, with its options in their new spelling or their old. */
final class CopyReader {
  private static final String[] VALUED = {"delimiter", "null", "quote", "escape"};

  private final LexemeCursor words;
  private final Map<String, Lexeme> given = new HashMap<>();

  CopyReader(LexemeCursor words) {
    this.words = words;
  }

  ClientStatement read() {
    if (words.peek().is("(")) {
      List<Lexeme> query = List.of(words.take());
      words.expect("to");
      return new ClientStatement.CopyOut(query, options());
    }
    Lexeme table = words.dottedName();
    List<Lexeme> columns = words.names();
    if (words.accept("from")) {
      return new ClientStatement.CopyIn(table, columns, options());
    }
    words.expect("to");
    List<Lexeme> query = new ArrayList<>();
    for (Lexeme column : columns.isEmpty() ? List.of(Lexeme.sql("*")) : columns) {
      query.addAll(List.of(Lexeme.sql(query.isEmpty() ? "SELECT" : ","), column));
    }
    query.addAll(List.of(Lexeme.sql("FROM"), table));
    return new ClientStatement.CopyOut(query, options());
  }

  private CopyOptions options() {
    if (!words.acceptAny("stdin", "stdout")) {
      throw words
          .peek()
          .unsupported("COPY with a file or a program of the server")
          .withHint("use STDIN or STDOUT, as psql's \\copy does");
    }
    words.accept("with");
    if (words.peek().is("(")) {
      Lexeme.items(words.take().inside()).forEach(this::addListed);
    }
    while (words.hasMore()) {
      addBare(words.name());
    }
    Layout layout = layout();
    boolean isCsv = layout == Layout.CSV;
    char quote = character("quote", '"');
    return new CopyOptions(
        layout,
        character("delimiter", isCsv ? ',' : '\t'),
        text("null", isCsv ? "" : "\\N"),
        hasHeader(),
        quote,
        character("escape", quote));
  }

  private void addListed(List<Lexeme> option) {
    Lexeme name = option.get(0);
    Lexeme value = option.size() > 1 ? option.get(1) : Lexeme.sql("true");
    boolean isKnown =
        name.is(VALUED)
            || name.is("format", "header", "freeze")
            || (name.is("encoding") && value.text().matches("(?i)utf-?8"));
    if (!isKnown || option.size() > 2) {
      throw name.unsupported("this use of the option " + name.upperCase());
    }
    given.put(name.text(), value);
  }

  private void addBare(Lexeme name) {
    if (name.is("csv", "binary")) {
      given.put("format", name);
    } else if (name.is("header")) {
      addListed(List.of(name));
    } else {
      words.accept("as");
      addListed(List.of(name, words.take()));
    }
  }

  private Layout layout() {
    Lexeme format = given.getOrDefault("format", Lexeme.sql("text"));
    return Stream.of(Layout.values())
        .filter(layout -> layout.name().equalsIgnoreCase(format.text()))
        .findFirst()
        .orElseThrow(() -> format.error("the formats are text, csv and binary"));
  }

  private boolean hasHeader() {
    Lexeme header = given.getOrDefault("header", Lexeme.sql("off"));
    if (!header.text().matches("(?i)true|on|1|false|off|0")) {
      throw header.unsupported("HEADER " + header.upperCase());
    }
    return header.text().matches("(?i)true|on|1");
  }

  private String text(String option, String otherwise) {
    Lexeme value = given.get(option);
    return value == null ? otherwise : value.text();
  }

  private char character(String option, char otherwise) {
    Lexeme value = given.get(option);
    if (value != null && !value.text().matches("[\\x01-\\x7F&&[^\\r\\n]]")) {
      throw value.error("the " + option + " must be one ASCII character, and no line break");
    }
    return value == null ? otherwise : value.text().charAt(0);
  }
}
