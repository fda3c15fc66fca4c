package dev.consort.project.adoption;

import dev.consort.algebra.ExpressionText;
import dev.consort.project.adoption.Candidate.Kind;
import dev.consort.project.adoption.DatabaseObjects.Attribute;
import dev.consort.project.adoption.DatabaseObjects.Routine;
import dev.consort.project.adoption.DatabaseObjects.Stored;
import dev.consort.project.adoption.DatabaseObjects.Use;
import dev.consort.project.adoption.DatabaseObjects.UserType;
import dev.consort.project.imports.ImportTarget;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Makes candidates of a database's views and tables, and of all that they need. */
final class DatabaseCandidates {

  private final DatabaseObjects objects;
  private final UsedColumns used;
  private final RelationNames names;
  private final String options;
  private final Map<String, Candidate> made = new LinkedHashMap<>();
  private final Set<String> begun = new HashSet<>();
  private final Map<Stored, Map<String, String>> descriptions = new HashMap<>();
  private final Map<String, String> originals = new HashMap<>();

  /** The options are those of every source, as its declaration writes them. */
  DatabaseCandidates(
      DatabaseObjects objects, ImportTarget target, RelationNames names, String options) {
    this.objects = objects;
    this.used = new UsedColumns(objects, target);
    this.names = names;
    this.options = options;
  }

  DatabaseObjects objects() {
    return objects;
  }

  /** Adds a view with all under it, or a table with all its columns. */
  void add(Stored relation) {
    if (relation.isView()) {
      view(relation);
    } else {
      addSource(relation, Map.of());
    }
  }

  /** Adds a source with all the columns of a table or a view, and gives its name. */
  String addSource(Stored relation, Map<String, String> described) {
    used.read(relation, UsedColumns.ALL);
    descriptions.computeIfAbsent(relation, unused -> new HashMap<>()).putAll(described);
    return nameOf(relation, Kind.SOURCE);
  }

  /** All that has been added. Only now is it known which columns each source needs. */
  List<Candidate> finish() {
    used.tables().forEach(this::source);
    return List.copyOf(made.values());
  }

  /** By a candidate's identity, a query that gives its rows in the original database. */
  Map<String, String> originals() {
    return originals;
  }

  UsedColumns used() {
    return used;
  }

  private String nameOf(Stored relation, Kind kind) {
    boolean yields = !relation.isVisible() && objects.find(List.of(relation.name())).isPresent();
    String qualified = relation.schema() + "_" + relation.name();
    return names.of(relation.identity(), kind, yields ? qualified : relation.name(), qualified);
  }

  private void view(Stored view) {
    if (!begun.add(view.identity())) {
      return;
    }
    String name = nameOf(view, Kind.VIEW);
    String query = objects.query(view);
    List<Use> uses = objects.uses(view);
    Map<List<String>, String> replacements = new HashMap<>();
    Set<String> needs = follow(uses, query, replacements);
    Map<String, String> comments = comments(view, objects.columns(view));
    Map<String, String> indexes = new LinkedHashMap<>();
    objects
        .indexes(view)
        .forEach(
            (index, statement) ->
                indexes.put(
                    "the index `" + index + "`",
                    SqlSpelling.replace(statement, Map.of(view.parts(), SqlSpelling.name(name)))
                        + ";\n"));
    boolean readsOnly =
        SqlSpelling.names(query).contains(List.of("only"))
            && query.matches("(?s).*(FROM|JOIN|,) +ONLY .*");
    put(
        readsOnly
            ? Candidate.refused(
                Kind.VIEW,
                view.identity(),
                view.qualified(),
                "it reads a table with ONLY, and a source has the rows of a table's heirs too")
            : Candidate.view(
                    Kind.VIEW,
                    view.identity(),
                    view.qualified(),
                    name,
                    SqlSpelling.replace(query, replacements),
                    needs,
                    comments)
                .with(indexes));
    originals.put(view.identity(), afresh(view, query, uses));
  }

  /** A query that reads no materialized view's stored rows, which may be old. */
  private String afresh(Stored view, String query, List<Use> uses) {
    Map<List<String>, String> inlined = new HashMap<>();
    for (Use use : uses) {
      Stored read = use.catalog().equals("pg_class") ? objects.relations().get(use.oid()) : null;
      String original = read == null || !read.isView() ? null : originals.get(read.identity());
      if (read != null && original != null && !original.equals("TABLE " + read.qualified())) {
        inlined.put(read.parts(), "(" + original + ")");
      }
    }
    return view.kind() == 'v' && inlined.isEmpty()
        ? "TABLE " + view.qualified()
        : SqlSpelling.replace(query, inlined);
  }

  /** Adds what some SQL uses, notes what the project calls each, and gives their identities. */
  private Set<String> follow(List<Use> uses, String sql, Map<List<String>, String> replacements) {
    Set<String> needs = new LinkedHashSet<>();
    for (Use use : uses) {
      Stored relation =
          use.catalog().equals("pg_class") ? objects.relations().get(use.oid()) : null;
      Routine routine = use.catalog().equals("pg_proc") ? objects.routines().get(use.oid()) : null;
      UserType type = use.catalog().equals("pg_type") ? objects.types().get(use.oid()) : null;
      if (relation != null) {
        if (relation.isView()) {
          view(relation);
        } else {
          used.read(relation, use.column());
          objects.columns(relation).stream()
              .filter(column -> column.number().equals(use.column()) && !column.isReadable())
              .forEach(column -> needs.add(unreadable(relation, column)));
        }
        needs.add(relation.identity());
        replacements.put(
            relation.parts(),
            SqlSpelling.reference(
                nameOf(relation, relation.isView() ? Kind.VIEW : Kind.SOURCE), sql));
      } else if (use.catalog().equals("pg_constraint")) {
        needs.add(primaryKey(objects.key(use.oid())));
      } else if (routine != null) {
        needs.add(function(routine));
      } else if (type != null && type.base().isEmpty()) {
        needs.add(enumeration(type));
      } else if (type != null) {
        replacements.put(type.parts(), type.base());
      }
    }
    return needs;
  }

  /** A view depends on a key if it groups by that, and selects the table's other columns. */
  private String primaryKey(DatabaseObjects.TableKey key) {
    Stored table = key.table();
    String identity = "postgresql key " + table.qualified();
    String source = nameOf(table, Kind.SOURCE);
    String columns =
        key.columns().stream().map(SqlSpelling::name).collect(Collectors.joining(", "));
    put(
        Candidate.of(
            Kind.KEY,
            identity,
            "the primary key of " + table.qualified(),
            names.of(identity, Kind.KEY, source + "_key"),
            "ALTER TABLE %s ADD PRIMARY KEY (%s);\n".formatted(SqlSpelling.name(source), columns),
            Set.of(table.identity())));
    return identity;
  }

  private String unreadable(Stored table, Attribute column) {
    String origin = table.qualified() + "." + SqlSpelling.name(column.name());
    put(
        Candidate.refused(
            Kind.SOURCE, "postgresql column " + origin, origin, "this role may not read it"));
    return "postgresql column " + origin;
  }

  private String function(Routine routine) {
    String identity = "postgresql function " + routine.signature();
    if (!begun.add(identity)) {
      return identity;
    }
    if (!routine.language().equals("sql")) {
      String reason =
          routine.language().equals("aggregate")
              ? "it is an aggregate"
              : "it is written in " + routine.language();
      put(Candidate.refused(Kind.FUNCTION, identity, routine.signature(), reason));
      return identity;
    }
    Map<List<String>, String> replacements = new HashMap<>();
    Set<String> needs = follow(objects.uses(routine), routine.definition(), replacements);
    for (List<String> name : SqlSpelling.names(routine.body())) {
      Stored table = name.size() == 1 ? objects.find(name).orElse(null) : null;
      if (table != null && !nameOf(table, Kind.SOURCE).equalsIgnoreCase(table.name())) {
        put(
            Candidate.refused(
                Kind.FUNCTION,
                identity,
                routine.signature(),
                "it reads `" + table.name() + "`, which means another relation in this project"));
        return identity;
      }
    }
    // The body is a string, which a replacement passes over.
    String definition = SqlSpelling.replace(routine.definition(), replacements);
    if (!routine.body().isEmpty()) {
      definition =
          definition.replace(routine.body(), SqlSpelling.replace(routine.body(), replacements));
    }
    String name = names.of(identity, Kind.FUNCTION, routine.name(), routine.name() + "_function");
    put(
        Candidate.of(
            Kind.FUNCTION, identity, routine.signature(), name, definition.strip() + ";\n", needs));
    return identity;
  }

  private String enumeration(UserType type) {
    String qualified =
        type.parts().stream().map(SqlSpelling::name).collect(Collectors.joining("."));
    String identity = "postgresql type " + qualified;
    String labels =
        type.labels().stream().map(SqlSpelling::string).collect(Collectors.joining(", "));
    String name = names.of(identity, Kind.TYPE, type.parts().get(1) + "_type");
    put(
        Candidate.of(
            Kind.TYPE,
            identity,
            qualified,
            name,
            "CREATE TYPE " + qualified + " AS ENUM (" + labels + ");\n",
            Set.of()));
    return identity;
  }

  private void source(Stored table) {
    List<Attribute> columns = used.declared(table);
    if (columns.isEmpty()) {
      String reason = "it has no column that this role may read";
      put(Candidate.refused(Kind.SOURCE, table.identity(), table.qualified(), reason));
      return;
    }
    Set<String> needs = new LinkedHashSet<>();
    Map<String, String> comments = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    comments.putAll(comments(table, columns));
    comments.putAll(descriptions.getOrDefault(table, Map.of()));
    String others =
        objects.columns(table).stream()
            .filter(column -> !columns.contains(column))
            .map(Attribute::name)
            .collect(Collectors.joining(", "));
    if (!others.isEmpty()) {
      comments.merge("", "The table also has " + others + ".", (own, more) -> own + "\n" + more);
    }
    var outline =
        new SourceOutline(
            columns.stream()
                .map(column -> new SourceOutline.Entry(column.name(), typeOf(column, needs)))
                .toList(),
            "from table " + ExpressionText.literal(table.qualified()) + options,
            comments,
            needs);
    List<Candidate> candidates =
        outline.candidates(table.identity(), table.qualified(), nameOf(table, Kind.SOURCE), names);
    candidates.forEach(this::put);
    String list =
        columns.stream()
            .map(column -> SqlSpelling.quoted(column.name()))
            .collect(Collectors.joining(", "));
    originals.put(candidates.get(0).identity(), "SELECT " + list + " FROM " + table.qualified());
  }

  private String typeOf(Attribute column, Set<String> needs) {
    UserType own = objects.types().get(column.typeOid());
    if (own != null) {
      needs.add(enumeration(own));
    }
    return used.typeOf(column);
  }

  private static Map<String, String> comments(Stored relation, List<Attribute> columns) {
    Map<String, String> comments = new LinkedHashMap<>(Map.of("", relation.comment()));
    columns.forEach(column -> comments.put(column.name(), column.comment()));
    comments.values().removeIf(String::isEmpty);
    return comments;
  }

  private void put(Candidate candidate) {
    made.put(candidate.identity(), candidate);
  }
}
