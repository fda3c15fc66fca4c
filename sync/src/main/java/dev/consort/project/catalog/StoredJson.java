package dev.consort.project.catalog;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.jr.ob.JSON;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value in a record that later releases must read. Each such record names its own fields where it
 * is written and read, so that no renaming in Java changes a format.
 */
public record StoredJson(@Nullable Object value) {
  /** A program's text and its lowered form have no limit of size or depth. */
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
          .build();

  private static final JSON LIBRARY = JSON.builder(FACTORY).build();

  /** An object to write: each name, then its value. */
  public static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (int index = 0; index < namesAndValues.length; index += 2) {
      fields.put((String) namesAndValues[index], namesAndValues[index + 1]);
    }
    return fields;
  }

  /** Takes maps, lists, texts, numbers and booleans. */
  public static String write(Object tree) {
    try {
      return LIBRARY.asString(tree);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails as a damaged catalog if the text lacks what the reader asks of it. */
  public static <T> T read(String text, Function<StoredJson, T> reader) {
    try {
      return reader.apply(new StoredJson(LIBRARY.anyFrom(text)));
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
  }

  static ConsortException damaged(Exception cause) {
    String message = "the database's catalog is damaged: " + cause;
    return new ConsortException(List.of(Problem.of(Problem.Category.DATABASE, message)), cause);
  }

  public StoredJson get(String field) {
    return new StoredJson(as(Map.class).get(field));
  }

  public boolean has(String field) {
    return get(field).value != null;
  }

  public String text() {
    return as(String.class);
  }

  public String text(String field) {
    return get(field).text();
  }

  public long number() {
    return Long.parseLong(as(Number.class).toString());
  }

  public long number(String field) {
    return get(field).number();
  }

  public int integer(String field) {
    return Math.toIntExact(number(field));
  }

  /** Infinity and NaN are written as texts. */
  public double real() {
    return Double.parseDouble(as(Object.class).toString());
  }

  public boolean flag() {
    return as(Boolean.class);
  }

  public <T> List<T> list(Function<StoredJson, T> reader) {
    List<?> elements = as(List.class);
    return elements.stream().map(StoredJson::new).map(reader).toList();
  }

  public <T> Map<String, T> map(Function<StoredJson, T> reader) {
    Map<?, ?> fields = as(Map.class);
    Map<String, T> read = new LinkedHashMap<>();
    fields.forEach((name, each) -> read.put((String) name, reader.apply(new StoredJson(each))));
    return read;
  }

  private <T> T as(Class<T> type) {
    if (value == null) {
      throw new IllegalArgumentException("a field is missing");
    }
    return type.cast(value);
  }
}
