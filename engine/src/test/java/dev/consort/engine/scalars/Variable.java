package dev.consort.engine.scalars;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.Domain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A name in a test's call, and the values that it takes. */
record Variable(String name, Type type, List<String> values) {
  static Map<String, Variable> all() {
    Map<String, Variable> variables = new HashMap<>();
    for (String line : WrittenCall.lines("values.txt")) {
      String[] parts = line.split("; ", 3);
      List<String> values =
          new ArrayList<>(
              List.of(parts[2].replace("\\n", "\n").replace("\\t", "\t").split("\\|", -1)));
      values.add(null);
      for (String name : parts[0].split(" ", -1)) {
        variables.put(name, new Variable(name, Type.parse(parts[1]), values));
      }
    }
    return variables;
  }

  /** Makes its table: the value is {@code c0}, and its position {@code id}. */
  String definition(ScalarSql sql, String collation) {
    return IntStream.range(0, values.size())
        .mapToObj(
            id ->
                "(%d, %s)"
                    .formatted(
                        id,
                        sql.literal(
                            values.get(id) == null ? null : Domain.of(type).parse(values.get(id)),
                            type)))
        .collect(
            Collectors.joining(
                ", ",
                "CREATE TABLE v_%s AS SELECT id, c0%s AS c0 FROM (VALUES "
                    .formatted(name, type.equals(Type.TEXT) ? collation : ""),
                ") v(id, c0)"));
  }
}
