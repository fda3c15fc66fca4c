package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One domain for each Java class of values. */
final class DomainsByClass {
  static final Map<Class<?>, Domain> ALL =
      Stream.of(Type.Kind.values())
          .map(
              kind ->
                  Domain.of(new Type(kind, kind == Type.Kind.DECIMAL ? Type.MAX_PRECISION : 0, 0)))
          .collect(Collectors.toUnmodifiableMap(Domain::javaClass, domain -> domain));

  private DomainsByClass() {}
}
