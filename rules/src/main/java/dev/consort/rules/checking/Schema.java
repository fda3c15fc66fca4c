package dev.consort.rules.checking;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Feed;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.syntax.Limits;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The sources, relations and views by name. A name whose definition is wrong is <em>broken</em>:
 * what uses it is left out in silence, since the cause has been reported.
 */
public final class Schema {
  private final Map<String, Relation> relations = new TreeMap<>();
  private final Map<String, Feed> feeds = new TreeMap<>();
  private final Map<String, Name> names = new HashMap<>();
  private final Set<String> broken = new TreeSet<>();

  private Schema() {}

  /** Reads the declarations among some statements. */
  public static Schema declare(List<Statement> statements, List<Problem> problems) {
    Schema schema = new Schema();
    for (Statement statement : statements) {
      if (statement instanceof Statement.Declaration declaration) {
        Name name = declaration.name();
        Feed feed = declaration.feed();
        Relation.Kind kind = feed == null ? Relation.Kind.RELATION : Relation.Kind.SOURCE;
        List<Column> columns = columns(declaration, problems);
        schema.add(new Relation(name.text(), kind, columns, List.of(), name.place()), problems);
        if (feed != null) {
          schema.feeds.put(name.key(), feed);
        }
      }
    }
    for (Statement statement : statements) {
      if (statement instanceof Statement.Unreadable unreadable
          && !schema.names.containsKey(unreadable.name().key())) {
        schema.broken.add(unreadable.name().key());
      }
    }
    return schema;
  }

  /** With views too. One without columns is broken. */
  public Schema with(List<Relation> views, List<Problem> problems) {
    Schema schema = new Schema();
    schema.relations.putAll(relations);
    schema.feeds.putAll(feeds);
    schema.names.putAll(names);
    schema.broken.addAll(broken);
    views.forEach(view -> schema.add(view, problems));
    return schema;
  }

  /** All but the broken, in order of name. */
  public List<Relation> relations() {
    return List.copyOf(relations.values());
  }

  public Map<String, Feed> feeds() {
    return Collections.unmodifiableMap(feeds);
  }

  public Set<String> broken() {
    return Collections.unmodifiableSet(broken);
  }

  boolean knows(Name name) {
    return relations.containsKey(name.key()) || broken.contains(name.key());
  }

  @Nullable Relation resolve(Name name, List<Problem> problems) {
    Relation relation = relations.get(name.key());
    if (relation == null && !broken.contains(name.key())) {
      // Suggestions cost a pass over all names, and are not shown past the limit.
      problems.add(unknown(name, problems.size() > Limits.PROBLEMS ? List.of() : relations()));
    }
    return relation;
  }

  /** Resolves what a rule or a fact adds rows to. */
  @Nullable Relation resolveHead(Name name, List<Problem> problems) {
    Relation relation = resolve(name, problems);
    if (relation == null || relation.kind() == Relation.Kind.RELATION) {
      return relation;
    }
    String kind = relation.kind() == Relation.Kind.SOURCE ? "source" : "view";
    problems.add(
        Problem.of(
                Problem.Category.NAME,
                "`" + name + "` is a " + kind + ": rules and facts add rows to relations only")
            .at(name.place())
            .withNote("it is declared here", relation.place())
            .withHelp("declare a `relation`, and copy the " + kind + " into it with a rule"));
    return null;
  }

  /** Says that none of some relations has this name. */
  public static Problem unknown(Name name, Collection<Relation> known) {
    String help = Spelling.didYouMean(name.text(), known.stream().map(Relation::name).toList());
    return Problem.of(Problem.Category.NAME, "unknown relation `" + name + "`")
        .at(name.place())
        .withHelp(help.isEmpty() ? "declare it with `source` or `relation`" : help);
  }

  static Problem twice(String message, Name second, Name first) {
    return Problem.of(Problem.Category.NAME, message)
        .at(second.place())
        .withNote(
            first.text().equals(second.text())
                ? "the other is here"
                : "the other is `" + first + "`, and names ignore case",
            first.place());
  }

  private void add(Relation relation, List<Problem> problems) {
    Name name = new Name(relation.name(), relation.place());
    Name taken = names.putIfAbsent(name.key(), name);
    if (taken != null) {
      problems.add(twice("`" + name + "` is declared twice", name, taken));
    }
    if (taken != null || relation.columns().isEmpty()) {
      relations.remove(name.key());
      broken.add(name.key());
    } else {
      relations.put(name.key(), relation);
    }
  }

  /** None, if one of them is wrong. */
  private static List<Column> columns(Statement.Declaration declaration, List<Problem> problems) {
    int before = problems.size();
    List<Column> columns = new ArrayList<>();
    Map<String, Name> seen = new HashMap<>();
    for (Statement.Column column : declaration.columns()) {
      Name name = column.name();
      Name taken = seen.putIfAbsent(name.key(), name);
      if (taken != null) {
        problems.add(twice("the column `" + name + "` is declared twice", name, taken));
      }
      TypeNames.resolve(column.type(), column.parameters(), problems)
          .ifPresent(type -> columns.add(new Column(name.text(), type)));
    }
    return problems.size() == before ? List.copyOf(columns) : List.of();
  }
}
