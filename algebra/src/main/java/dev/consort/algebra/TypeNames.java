package dev.consort.algebra;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the names of types mean in one project.
 *
 * @param zone the setting {@code time_zone}
 * @param defined its enums and foreign types, by their names in lower case and without a schema
 */
public record TypeNames(String zone, Map<String, Type> defined) {
  public static final TypeNames DEFAULT = new TypeNames(Type.UTC, Map.of());

  /** One name for each type that is built in. */
  public static final List<String> BUILT_IN =
      List.of(
          "text",
          "int",
          "float",
          "decimal",
          "bool",
          "date",
          "timestamp",
          "timestamptz",
          "time",
          "interval",
          "uuid",
          "smallint",
          "integer",
          "numeric",
          "real",
          "varchar",
          "char",
          "json",
          "jsonb",
          "bytea");

  private static final Pattern SIZED =
      Pattern.compile("([a-z0-9 ]+)\\((\\d{1,8})(?:,(\\d{1,4}))?\\)( with(?:out)? time zone)?");

  /** The most digits of a {@code float(n)} that PostgreSQL keeps as a real. */
  private static final int REAL_BITS = 24;

  public TypeNames {
    defined = Collections.unmodifiableMap(new TreeMap<>(defined));
  }

  /** With the enums and foreign types among these, unless their names are taken. */
  public TypeNames with(Stream<Type> types) {
    Map<String, Type> all = new TreeMap<>(defined);
    types
        .map(Type::element)
        .filter(type -> type.kind() == Type.Kind.ENUM || type.kind() == Type.Kind.FOREIGN)
        .forEach(type -> all.putIfAbsent(key(type.name()), type));
    return new TypeNames(zone, all);
  }

  public Type timestamptz() {
    return Type.timestamptz(zone);
  }

  /**
   * A column of a written type, if there is such a type. As in rules, {@code int} has 64 bits.
   *
   * @param written in lower case, with single spaces and none around brackets or commas
   */
  public Optional<Column> column(String name, String written) {
    if (written.endsWith("[]")) {
      return column(name, written.substring(0, written.length() - 2))
          .filter(element -> !element.type().isArray() && !DeclaredType.isChar(element.declared()))
          .map(element -> new Column(name, element.type().array(), element.declared()));
    }
    Matcher sized = SIZED.matcher(written);
    if (sized.matches()) {
      int size = Integer.parseInt(sized.group(2));
      return sized.group(1).matches("numeric|decimal|dec")
          ? decimal(name, size, sized.group(3) == null ? 0 : Integer.parseInt(sized.group(3)))
          : sized(name, sized.group(1) + Objects.toString(sized.group(4), ""), size)
              .filter(column -> sized.group(3) == null);
    }
    return switch (written) {
      case "smallint", "int2" -> Optional.of(new Column(name, Type.INT, DeclaredType.SMALLINT));
      case "integer", "int4" -> Optional.of(new Column(name, Type.INT, DeclaredType.INTEGER));
      case "varchar", "character varying", "char varying" ->
          text(name, DeclaredType.Form.VARCHAR, 0);
      case "char", "character" -> text(name, DeclaredType.Form.CHAR, 1);
      default -> Optional.ofNullable(plain(written)).map(type -> new Column(name, type));
    };
  }

  private @Nullable Type plain(String written) {
    return switch (written) {
      case "text" -> Type.TEXT;
      case "int", "bigint", "int8" -> Type.INT;
      case "float", "float8", "double precision" -> Type.FLOAT;
      case "real", "float4" -> Type.REAL;
      case "numeric" -> Type.NUMERIC;
      case "bool", "boolean" -> Type.BOOL;
      case "date" -> Type.DATE;
      case "timestamp", "timestamp without time zone" -> Type.TIMESTAMP;
      case "timestamptz", "timestamp with time zone" -> timestamptz();
      case "time", "time without time zone" -> Type.TIME;
      case "interval" -> Type.INTERVAL;
      case "uuid" -> Type.UUID;
      case "bytea" -> Type.BYTEA;
      case "json" -> Type.JSON;
      case "jsonb" -> Type.JSONB;
      default -> defined.get(key(written));
    };
  }

  private Optional<Column> sized(String name, String type, int size) {
    return switch (type) {
      case "varchar", "character varying", "char varying" ->
          text(name, DeclaredType.Form.VARCHAR, size).filter(column -> size > 0);
      case "char", "character", "bpchar" ->
          text(name, DeclaredType.Form.CHAR, size).filter(column -> size > 0);
      case "float" ->
          Optional.of(new Column(name, size <= REAL_BITS ? Type.REAL : Type.FLOAT))
              .filter(column -> size >= 1 && size <= 53);
      // Six places of a second are all that there are.
      default ->
          type.matches("(time|interval).*") && size == 6 ? column(name, type) : Optional.empty();
    };
  }

  private static Optional<Column> decimal(String name, int precision, int scale) {
    return precision >= 1 && precision <= Type.MAX_PRECISION && scale <= precision
        ? Optional.of(new Column(name, Type.decimal(precision, scale)))
        : Optional.empty();
  }

  private static Optional<Column> text(String name, DeclaredType.Form form, int length) {
    return Optional.of(new Column(name, Type.TEXT, DeclaredType.of(form, length)));
  }

  /** The name under which a type is looked up. */
  public static String key(String name) {
    return name.substring(name.lastIndexOf('.') + 1).replace("\"", "").toLowerCase(Locale.ROOT);
  }
}
