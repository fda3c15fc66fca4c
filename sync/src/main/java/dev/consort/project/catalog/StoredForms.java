package dev.consort.project.catalog;

import static dev.consort.project.catalog.StoredJson.object;

import dev.consort.algebra.Column;
import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.TypeSettings;
import dev.consort.project.RelationReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How the parts that several stored records share are written and read, in every format so far. */
public final class StoredForms {
  private StoredForms() {}

  public static Object of(Type type) {
    Map<String, Object> fields =
        object("kind", type.kind().name(), "precision", type.precision(), "scale", type.scale());
    if (type.isArray()) {
      fields.put("element", of(type.element()));
    } else if (type.detail() != null) {
      fields.putAll(object("name", type.name(), "labels", type.labels()));
    }
    return fields;
  }

  /** The empty text for the default. */
  public static String text(TypeSettings settings) {
    Map<String, Object> tables = new LinkedHashMap<>();
    settings
        .tables()
        .forEach(
            (node, columns) -> tables.put(node, columns.stream().map(StoredForms::of).toList()));
    Map<String, Object> fields = object("zone", settings.zone(), "tables", tables);
    if (!settings.primaryKeys().isEmpty()) {
      fields.put("keys", settings.primaryKeys());
    }
    return settings.equals(TypeSettings.DEFAULT) ? "" : StoredJson.write(fields);
  }

  public static TypeSettings typeSettings(String text) {
    return text.isEmpty()
        ? TypeSettings.DEFAULT
        : StoredJson.read(
            text,
            json ->
                new TypeSettings(
                    json.text("zone"),
                    json.get("tables").map(StoredForms::columns),
                    json.has("keys")
                        ? json.get("keys").map(key -> key.list(StoredJson::text))
                        : Map.of()));
  }

  public static Object of(Column column) {
    Map<String, Object> fields = object("name", column.name(), "type", of(column.type()));
    DeclaredType declared = column.declared();
    if (declared != null) {
      fields.put(
          "declared",
          object(
              "form",
              declared.form().name(),
              "length",
              declared.length(),
              "collation",
              declared.collation()));
    }
    return fields;
  }

  public static Object of(Place place) {
    return object(
        "file", place.file(),
        "line", place.line(),
        "column", place.column(),
        "length", place.length());
  }

  public static Object of(Relation relation) {
    return object(
        "name", relation.name(),
        "kind", relation.kind().name(),
        "columns", relation.columns().stream().map(StoredForms::of).toList(),
        "unknowns", relation.unknowns(),
        "place", of(relation.place()));
  }

  public static Object of(RelationReport report) {
    return object(
        "name", report.name(),
        "strategy", report.strategy().name(),
        "rows", report.rows(),
        "inserted", report.inserted(),
        "deleted", report.deleted());
  }

  public static Type type(StoredJson json) {
    if (json.has("element")) {
      return type(json.get("element")).array();
    }
    return new Type(
        Type.Kind.valueOf(json.text("kind")),
        json.integer("precision"),
        json.integer("scale"),
        json.has("name")
            ? new Type.Detail(json.text("name"), json.get("labels").list(StoredJson::text), null)
            : null);
  }

  public static List<Column> columns(StoredJson json) {
    return json.list(
        column ->
            new Column(
                column.text("name"),
                type(column.get("type")),
                column.has("declared") ? declared(column.get("declared")) : null));
  }

  private static DeclaredType declared(StoredJson json) {
    return new DeclaredType(
        DeclaredType.Form.valueOf(json.text("form")),
        json.integer("length"),
        json.text("collation"));
  }

  public static Place place(StoredJson json) {
    return new Place(
        json.text("file"), json.number("line"), json.integer("column"), json.integer("length"));
  }

  public static Relation relation(StoredJson json) {
    return new Relation(
        json.text("name"),
        Relation.Kind.valueOf(json.text("kind")),
        columns(json.get("columns")),
        json.get("unknowns").list(column -> Math.toIntExact(column.number())),
        place(json.get("place")));
  }

  public static RelationReport report(StoredJson json) {
    return new RelationReport(
        json.text("name"),
        Method.valueOf(json.text("strategy")),
        json.number("rows"),
        json.number("inserted"),
        json.number("deleted"));
  }
}
