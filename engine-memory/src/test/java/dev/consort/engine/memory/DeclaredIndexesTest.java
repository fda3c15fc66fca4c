package dev.consort.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Column;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.DeclaredIndex;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Engine;
import dev.consort.engine.Transaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeclaredIndexesTest {
  private static final Table ROWS = Table.rows("pair");
  private static final Relation PAIR =
      new Relation(
          "pair",
          Relation.Kind.SOURCE,
          List.of(new Column("a", Type.INT), new Column("b", Type.INT)),
          List.of(),
          Place.NOWHERE);
  private static final List<Type> TYPES = PAIR.storedTypes();
  private static final DeclaredIndex INDEX =
      new DeclaredIndex(
          "pair", List.of(SortKey.ascending(1), SortKey.ascending(0)), false, Place.NOWHERE);

  @Test
  void isThereBeforeAnyReaderAsksThoughNoneUsesIt(@TempDir Path folder) {
    try (Engine engine = new MemoryEngine(folder)) {
      for (long size : List.of(2_000L, 20_000L)) {
        try (Transaction write = engine.write()) {
          if (size == 2_000) {
            write.run(List.of(new Step.Compute(ROWS, Query.copies(TYPES, List.of()))));
          }
          write.load(
              ROWS,
              TYPES,
              sink -> LongStream.range(0, size).forEach(a -> sink.accept(new Object[] {a, size})));
          write.index(PAIR, List.of(INDEX));
          write.commit();
        }
      }
      // While a write is under way, a reader cannot have an index built.
      try (Transaction unused = engine.write();
          Transaction reader = engine.read()) {
        List<List<Object>> found = new ArrayList<>();
        Object[] key = {19_999L, 20_000L};
        assertThat(reader.tryFind(ROWS, TYPES, List.of(0, 1), key, row -> found.add(List.of(row))))
            .isTrue();
        assertThat(found).containsExactly(List.of(key));
        assertThat(reader.tryFind(ROWS, TYPES, List.of(1), new Object[] {1L}, row -> {})).isFalse();
      }
    }
  }
}
