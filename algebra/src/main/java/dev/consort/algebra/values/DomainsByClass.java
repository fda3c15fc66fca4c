package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One domain for each Java class of values, but for arrays, which know their types. */
final class DomainsByClass {
  static final Map<Class<?>, Domain> ALL =
      Stream.of(
              Type.TEXT,
              Type.INT,
              Type.FLOAT,
              Type.NUMERIC,
              Type.BOOL,
              Type.DATE,
              Type.TIMESTAMP,
              Type.INTERVAL,
              Type.REAL,
              Type.timestamptz(Type.UTC),
              Type.TIME,
              Type.UUID,
              Type.BYTEA,
              Type.JSON)
          .map(Domain::of)
          .collect(Collectors.toUnmodifiableMap(Domain::javaClass, domain -> domain));

  private DomainsByClass() {}
}
