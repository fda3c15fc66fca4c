package dev.consort.project.sync;

import dev.consort.algebra.Digests;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A relation's facts as the one part of a hidden source, so that editing them is a data change. */
record WrittenFacts(List<List<@Nullable Object>> rows) implements SourcePart {
  static void load(Update update, String node, List<List<@Nullable Object>> rows) {
    new PartLoader(update, update.node(node)).load("facts", List.of(new WrittenFacts(rows)));
  }

  @Override
  public String name() {
    return "facts";
  }

  @Override
  public String stamp() {
    return "";
  }

  @Override
  public String digest() {
    return Digests.of(
        rows.stream().flatMap(List::stream).map(Values::literal).collect(Collectors.joining(",")));
  }

  @Override
  public void read(Consumer<@Nullable Object[]> sink) {
    rows.forEach(row -> sink.accept(row.toArray()));
  }
}
