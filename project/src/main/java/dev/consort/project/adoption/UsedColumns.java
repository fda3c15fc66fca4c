package dev.consort.project.adoption;

import dev.consort.algebra.Column;
import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import dev.consort.project.adoption.DatabaseObjects.Attribute;
import dev.consort.project.adoption.DatabaseObjects.Stored;
import dev.consort.project.adoption.DatabaseObjects.UserType;
import dev.consort.project.imports.ImportTarget;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns of a database's tables that an import's sources must declare. */
final class UsedColumns {
  /** In place of a column's number. */
  static final String ALL = "*";

  private final DatabaseObjects objects;
  private final ImportTarget target;
  private final Map<Stored, Set<String>> columnsRead = new LinkedHashMap<>();

  UsedColumns(DatabaseObjects objects, ImportTarget target) {
    this.objects = objects;
    this.target = target;
  }

  Set<Stored> tables() {
    return columnsRead.keySet();
  }

  void read(Stored table, String column) {
    columnsRead.computeIfAbsent(table, unused -> new HashSet<>()).add(column);
  }

  /** The collation of a text that some candidate reads, where it does not go by code point. */
  Optional<String> collation(Set<String> identities) {
    return columnsRead.keySet().stream()
        .filter(table -> identities.contains(table.identity()))
        .flatMap(table -> declared(table).stream())
        .map(Attribute::collation)
        .filter(name -> !name.matches("|C|POSIX|ucs_basic|pg_c_utf8|(?i)C\\.utf-?8"))
        .findFirst();
  }

  /**
   * Those that are read, and those that an earlier import declared, which others may read by now.
   */
  List<Attribute> declared(Stored table) {
    Set<String> read = columnsRead.getOrDefault(table, Set.of());
    String earlier =
        Stream.of(table.identity(), SourceOutline.behind(table.identity()))
            .flatMap(identity -> target.earlier(identity).stream())
            .map(file -> file.file().text())
            .collect(Collectors.joining());
    List<Attribute> all = objects.columns(table).stream().filter(Attribute::isReadable).toList();
    List<Attribute> wanted =
        all.stream()
            .filter(
                column ->
                    read.contains(ALL)
                        || read.contains(column.number())
                        || earlier.contains("\n    " + column.name() + ": ")
                        || earlier.contains(" at " + ExpressionText.literal(column.name())))
            .toList();
    return wanted.isEmpty() ? all.stream().limit(1).toList() : wanted;
  }

  /** A type that Consort lacks is carried along under its own name. */
  String typeOf(Attribute column) {
    UserType own = objects.types().get(column.typeOid());
    String array = column.isArray() ? "[]" : "";
    if (own != null) {

      String name = own.parts().get(1);
      return RelationNames.isPlain(name)
              && TypeNames.DEFAULT.column("", name.toLowerCase(Locale.ROOT)).isEmpty()
          ? name + array
          : "enum "
              + ExpressionText.literal(name)
              + own.labels().stream()
                  .map(ExpressionText::literal)
                  .collect(Collectors.joining(", ", " (", ")"))
              + array;
    }
    // A stored value is the same without the limit on its digits.
    String unlimited =
        column
            .type()
            .replaceFirst("\\([-\\d,]+\\)", "")
            .replaceFirst("^interval .*", "interval")
            .replace("time with time zone", Type.TIMETZ.name());
    return Stream.of(column.type(), unlimited)
            .flatMap(written -> TypeNames.DEFAULT.column("", written).stream())
            .map(Column::typeName)
            .findFirst()
            .orElse("foreign " + ExpressionText.literal(unlimited))
        + array;
  }
}
