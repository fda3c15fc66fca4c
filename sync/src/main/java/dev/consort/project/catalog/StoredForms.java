package dev.consort.project.catalog;

import static dev.consort.project.catalog.StoredJson.object;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.program.Relation;
import dev.consort.project.RelationReport;
import java.util.List;

/** How the parts that several stored records share are written and read, in every format so far. */
public final class StoredForms {
  private StoredForms() {}

  public static Object of(Type type) {
    return object("kind", type.kind().name(), "precision", type.precision(), "scale", type.scale());
  }

  public static Object of(Column column) {
    return object("name", column.name(), "type", of(column.type()));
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
    return new Type(
        Type.Kind.valueOf(json.text("kind")), json.integer("precision"), json.integer("scale"));
  }

  public static List<Column> columns(StoredJson json) {
    return json.list(column -> new Column(column.text("name"), type(column.get("type"))));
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
