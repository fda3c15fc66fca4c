package dev.consort.rules.checking;

import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.rules.syntax.Limits;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sources, relations and views by name. A name whose definition is wrong is <em>broken</em>:
 * what uses it is left out in silence, since the cause has been reported.
 */
public final class Schema {
  private final Map<String, Relation> relations;
  private final Map<String, SourceFeed> feeds;
  private final Map<String, Name> names;
  private final Set<String> broken;
  private final Set<String> published;

  /** Whose names are being looked up, and the peers that they may reach. */
  private final Author author;

  private final Set<String> peers;

  /** The setting {@code time_zone}. */
  private final String zone;

  private Schema(Set<String> published, Author author, String zone) {
    this(
        new TreeMap<>(),
        new TreeMap<>(),
        new HashMap<>(),
        new TreeSet<>(),
        published,
        author,
        zone);
  }

  private Schema(
      Map<String, Relation> relations,
      Map<String, SourceFeed> feeds,
      Map<String, Name> names,
      Set<String> broken,
      Set<String> published,
      Author author,
      String zone) {
    this.zone = zone;
    this.relations = relations;
    this.feeds = feeds;
    this.names = names;
    this.broken = broken;
    this.published = published;
    this.author = author;
    this.peers = author.peers();
  }

  /** Reads all authors' declarations. It looks names up as the first author writes them. */
  public static Schema declare(
      List<Author> authors,
      TypeNames types,
      Map<String, List<Column>> tables,
      List<Problem> problems) {
    Schema schema =
        new Schema(
            authors.stream().map(Author::peer).collect(Collectors.toSet()),
            authors.get(0),
            types.zone());
    for (Author author : authors) {
      author
          .only(Statement.Declaration.class)
          .forEach(declaration -> schema.declare(declaration, author, types, tables, problems));
      author
          .only(Statement.Unreadable.class)
          .map(unreadable -> author.qualify(unreadable.name().key()))
          .filter(key -> !schema.names.containsKey(key))
          .forEach(schema.broken::add);
    }
    return schema;
  }

  private void declare(
      Statement.Declaration declaration,
      Author writer,
      TypeNames types,
      Map<String, List<Column>> tables,
      List<Problem> problems) {
    Name name = declaration.name();
    SourceFeed feed = declaration.feed();
    List<Column> columns = Columns.of(declaration, types, problems);
    if (declaration.columns().isEmpty() && feed instanceof SourceFeed.External table) {
      columns = tables.getOrDefault(name.key(), List.of());
      feed =
          new SourceFeed.External(
              table.kind(),
              table.location(),
              columns.stream().map(Column::name).toList(),
              table.options(),
              table.place());
      if (columns.isEmpty()) {
        problems.add(
            Problem.of(Problem.Category.NAME, "no column of " + table.location() + " is known")
                .at(table.place())
                .withHelp("list them in brackets after `" + name + "`"));
      }
    }
    Relation.Kind kind = feed == null ? Relation.Kind.RELATION : Relation.Kind.SOURCE;
    add(
        new Relation(writer.qualify(name.text()), kind, columns, List.of(), name.place()),
        problems);
    if (feed != null) {
      feeds.put(writer.qualify(name.key()), writer.isHome() ? feed : new SourceFeed.Published());
    }
  }

  /** Adds a kept source that is declared elsewhere than in rules. One without columns is broken. */
  public void declareKept(Relation source, List<Problem> problems) {
    add(source, problems);
    feeds.put(source.node(), new SourceFeed.Kept());
  }

  /** With views too. One without columns is broken. */
  public Schema with(List<Relation> views, List<Problem> problems) {
    Schema schema =
        new Schema(
            new TreeMap<>(relations),
            feeds,
            new HashMap<>(names),
            new TreeSet<>(broken),
            published,
            author,
            zone);
    for (Relation view : views) {
      if (view.name().contains(".")) {
        problems.add(
            Problem.of(
                    Problem.Category.NAME, "a view's name cannot hold a dot, which marks a peer's")
                .at(view.place()));
      } else {
        schema.add(view, problems);
      }
    }
    return schema;
  }

  /** With the relations of equality rules too. One without columns is broken. */
  Schema withEqualities(List<Relation> pairs, List<Problem> problems) {
    Schema schema = with(List.of(), problems);
    pairs.forEach(relation -> schema.add(relation, problems));
    return schema;
  }

  /** The same names, as another author writes them. */
  Schema seenBy(Author other) {
    return new Schema(relations, feeds, names, broken, published, other, zone);
  }

  /** A value, with an instant in the author's zone. A peer's is that of its own columns. */
  Expr inOwnZone(Expr value) {
    if (value.type().kind() != Type.Kind.TIMESTAMPTZ) {
      return value;
    }
    Stream<Type> own =
        author.isHome()
            ? Stream.of(Type.timestamptz(zone))
            : relations.values().stream()
                .filter(relation -> Relation.peerOf(relation.node()).equals(author.peer()))
                .flatMap(relation -> Column.types(relation.columns()).stream())
                .map(Type::element)
                .filter(type -> type.kind() == Type.Kind.TIMESTAMPTZ);
    return Functions.cast(value, own.findFirst().orElse(value.type()));
  }

  Author author() {
    return author;
  }

  /** What the author may read: its own names, and those of the peers that it declares. */
  public List<Relation> visible() {
    return relations().stream()
        .filter(
            relation ->
                Relation.peerOf(relation.node()).equals(author.peer())
                    || peers.contains(Relation.peerOf(relation.node())))
        .toList();
  }

  /** Whether the name is that of a declared peer who has not published, and so has no rows. */
  public boolean isUnpublished(String name) {
    return peers.contains(Relation.peerOf(name)) && !hasPublished(Relation.peerOf(name));
  }

  boolean hasPublished(String peer) {
    return published.contains(peer);
  }

  /** All but the broken, in order of name. */
  public List<Relation> relations() {
    return List.copyOf(relations.values());
  }

  public Map<String, SourceFeed> feeds() {
    return Collections.unmodifiableMap(feeds);
  }

  public Set<String> broken() {
    return Collections.unmodifiableSet(broken);
  }

  public boolean knows(Name name) {
    String key = author.qualify(name.key());
    return relations.containsKey(key) || broken.contains(key);
  }

  @Nullable Relation resolve(Name name, List<Problem> problems) {
    String peer = Relation.peerOf(name.key());
    if (!peer.isEmpty() && !peers.contains(peer)) {
      problems.add(
          Problem.of(Problem.Category.NAME, "unknown peer `" + peer + "`")
              .at(name.place())
              .withHelp(Spelling.didYouMean(peer, peers, "declare it: `peer " + peer + ".`")));
      return null;
    }
    if (!knows(name) && !isUnpublished(name.key())) {
      // Suggestions cost a pass over all names, and are not shown past the limit.
      Problem unknown = unknown(name, problems.size() > Limits.PROBLEMS ? List.of() : visible());
      problems.add(
          peer.isEmpty()
              ? unknown
              : unknown.withNote(
                  "the publication of " + peer + " that is in use does not share it"));
    }
    return relations.get(author.qualify(name.key()));
  }

  /** Resolves what only its author may define, govern or share. */
  public @Nullable Relation resolveOwn(Name name, String verb, List<Problem> problems) {
    if (!name.key().contains(".")) {
      return resolve(name, problems);
    }
    problems.add(
        Problem.of(
                Problem.Category.NAME,
                "only " + Relation.peerOf(name.key()) + " can " + verb + " `" + name + "`")
            .at(name.place())
            .withHelp("copy it into a relation of your own with a rule, and " + verb + " that"));
    return null;
  }

  /** Resolves what a rule or a fact adds rows to. */
  @Nullable Relation resolveHead(Name name, List<Problem> problems) {
    Relation relation = resolveOwn(name, "add rows to", problems);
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
    return Problem.unknownRelation(name.toString())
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
}
