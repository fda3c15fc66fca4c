package dev.consort.wire.catalogs;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.types.ArrayForms;
import dev.consort.wire.types.PgType;
import dev.consort.wire.types.ResultColumn;
import dev.consort.wire.types.WireType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A query of the catalogs, in DuckDB's words. */
public final class CatalogQuery {
  private static final Pattern MISSING =
      Pattern.compile("(Table|Function|Type) with name \"?(?:pg_own_)?(\\w+)\"? does not exist");

  private final String sql;
  private final Connector connector;
  private final List<ResultColumn> columns = new ArrayList<>();

  interface Connector {
    Connection connect() throws SQLException;
  }

  CatalogQuery(String sql, Connector connector) throws SQLException {
    this.sql = sql;
    this.connector = connector;
    try (Connection connection = connector.connect();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      ResultSetMetaData shape = statement.getMetaData();
      for (int at = 1; at <= shape.getColumnCount(); at++) {
        columns.add(
            new ResultColumn(name(shape.getColumnLabel(at)), type(shape.getColumnTypeName(at))));
      }
    }
  }

  public List<ResultColumn> columns() {
    return columns;
  }

  public void run(Consumer<@Nullable String[]> sink) {
    try (Connection connection = connector.connect();
        PreparedStatement statement = connection.prepareStatement(sql);
        var unused = Cancellation.current().watch(statement::cancel);
        ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        @Nullable String[] row = new String[columns.size()];
        for (int at = 0; at < row.length; at++) {
          row[at] = text(rows.getObject(at + 1));
        }
        sink.accept(row);
      }
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }

  static SqlFailure explain(SQLException failure) {
    Cancellation.current().check();
    String message = String.valueOf(failure.getMessage());
    Matcher missing = MISSING.matcher(message);
    if (missing.find()) {
      String kind = missing.group(1).toLowerCase(Locale.ROOT);
      return (kind.equals("table") ? SqlState.UNKNOWN_TABLE : SqlState.UNKNOWN_FUNCTION)
          .saying("the catalogs have no " + kind + " `" + missing.group(2) + "`")
          .withHint("a query of the catalogs cannot also read the project's relations");
    }
    String cause = message.replaceFirst("(?s).*?Error: (?!.*Error: )", "");
    return (message.contains("no such relation") ? SqlState.UNKNOWN_TABLE : SqlState.NOT_SUPPORTED)
        .saying("this query of the catalogs failed: " + cause.lines().findFirst().orElse(""));
  }

  /** DuckDB names a column after its whole expression, and PostgreSQL after its function. */
  private static String name(String label) {
    Matcher start =
        Pattern.compile("(?s)(?:pg_own_)?(?!CAST)(\\w+?)(?:_star)?\\(.*").matcher(label);
    return start.matches()
        ? start.group(1)
        : label.matches("(?s)[('\\d].*|CAS[TE].*") ? "?column?" : label;
  }

  private static WireType type(String duckDbName) {
    PgType base =
        switch (duckDbName.replace("[]", "")) {
          case "BOOLEAN" -> PgType.BOOL;
          case "TINYINT", "SMALLINT" -> PgType.INT2;
          case "INTEGER" -> PgType.INT4;
          case "BIGINT", "HUGEINT" -> PgType.INT8;
          case "FLOAT", "DOUBLE" -> PgType.FLOAT8;
          default -> PgType.TEXT;
        };
    return new WireType(base, duckDbName.endsWith("[]"), -1);
  }

  private static @Nullable String text(@Nullable Object value) throws SQLException {
    if (value instanceof java.sql.Array array) {
      List<@Nullable String> elements = new ArrayList<>();
      for (Object element : (Object[]) array.getArray()) {
        elements.add(text(element));
      }
      return ArrayForms.text(elements);
    } else if (value instanceof Boolean truth) {
      return truth ? "t" : "f";
    }
    return value == null ? null : value.toString();
  }
}
