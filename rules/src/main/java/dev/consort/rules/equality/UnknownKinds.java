package dev.consort.rules.equality;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.WrittenCell;
import dev.consort.rules.checking.WrittenRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.alg.cycle.CycleDetector;
import org.jgrapht.alg.util.UnionFind;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a program's unknowns into kinds, so that no equality merges those of two kinds.
 *
 * <p>An unknown starts in a slot, its <em>origin</em>, where {@code exists} makes it or a fact
 * writes it. Rules copy it from there. Origins are of one kind if one name can start in both, or if
 * both reach one equality.
 */
final class UnknownKinds {
  /** The unknowns whose names begin alike, in columns of one type or, for null, of any. */
  private record Stem(String start, @Nullable Type type) {}

  /** A rule makes unknowns in a slot, from those in another. */
  private record Invention(RelationSlot from, RelationSlot made, Origin rule) {}

  private final EqualityNodes program;
  private final Map<String, List<List<@Nullable Object>>> facts;
  private final UnionFind<Object> kinds = new UnionFind<>(Set.of());
  private final Set<Object> known = new HashSet<>();
  private final Map<RelationSlot, Set<RelationSlot>> origins = new HashMap<>();
  private final Map<RelationSlot, Set<RelationSlot>> copies = new HashMap<>();
  private final Set<RelationSlot> starts = new LinkedHashSet<>();
  private final List<Invention> inventions = new ArrayList<>();

  UnknownKinds(
      EqualityNodes program,
      Map<String, List<List<@Nullable Object>>> facts,
      List<WrittenRow> accepted,
      Set<String> equalities) {
    this.program = program;
    this.facts = facts;
    for (Relation relation : program.relations.values()) {
      for (int column : relation.unknowns()) {
        RelationSlot slot = new RelationSlot(relation.node(), column);
        for (Term term : program.node(relation.node()).input()) {
          trace(term, program.hidden(slot), slot);
        }
      }
    }
    accepted.forEach(this::noteAccepted);
    spread();
    for (String equality : equalities) {
      for (int side = 0; side < 2; side++) {
        originsOf(new RelationSlot(equality, side))
            .forEach(each -> unite(new RelationSlot(equality, 0), each));
      }
    }
    refuseEndlessMerging(equalities);
  }

  /** Stands for the kind that an equality merges. */
  Object kindOf(String equality) {
    return find(new RelationSlot(equality, 0));
  }

  /** The slots in which rules and facts start unknowns of a kind. */
  Stream<RelationSlot> startsOf(Object kind) {
    return starts.stream().filter(slot -> find(slot).equals(kind));
  }

  /** The slots of a node that can hold unknowns of a kind. */
  Stream<RelationSlot> holding(Object kind, String node) {
    if (!program.isRelation(node)) {
      return Stream.empty();
    }
    String owner = program.node(node).owner();
    return program.relation(node).unknowns().stream()
        .filter(
            column ->
                originsOf(new RelationSlot(owner, column)).stream()
                    .anyMatch(each -> find(each).equals(kind)))
        .map(column -> new RelationSlot(node, column));
  }

  /** Finds out where the names in one column of a term's head come from. */
  private void trace(Term term, int column, RelationSlot target) {
    Expr name = term.head().get(column);
    if (name instanceof Expr.Field field) {
      Node read = program.node(scanned(term, field));
      if (read instanceof Node.Source) {
        starts.add(target);
        for (List<@Nullable Object> row : facts.getOrDefault(read.name(), List.of())) {
          if (row.get(field.column()) instanceof String written) {
            start(written, target);
          }
        }
      } else if (read instanceof Node.Aggregate) {
        trace(read.input().get(0), field.column(), target);
      } else {
        slotNamedBy(term, field)
            .ifPresent(from -> copies.computeIfAbsent(from, none -> new HashSet<>()).add(target));
      }
    } else if (name instanceof Expr.Call) {
      String label = firstText(name);
      starts.add(target);
      start(label, target);
      unite(new Stem(label, null), target);
      name.fields()
          .flatMap(field -> slotNamedBy(term, field).stream())
          .forEach(from -> inventions.add(new Invention(from, target, term.origin())));
    }
  }

  private static String firstText(Expr name) {
    return name.parts()
        .flatMap(
            part ->
                part instanceof Expr.Literal literal && literal.value() instanceof String text
                    ? Stream.of(text)
                    : Stream.empty())
        .findFirst()
        .orElseThrow();
  }

  private static String scanned(Term term, Expr.Field field) {
    return ((Atom.Read) term.atoms().get(field.atom())).table().node();
  }

  /** The slot whose hidden column a field reads, if it reads one. */
  private Optional<RelationSlot> slotNamedBy(Term term, Expr.Field field) {
    if (!(term.atoms().get(field.atom()) instanceof Atom.Scan)) {
      return Optional.empty();
    }
    Relation read = program.relation(scanned(term, field));
    int hidden = field.column() - read.columns().size();
    return hidden < 0
        ? Optional.empty()
        : Optional.of(new RelationSlot(read.node(), read.unknowns().get(hidden)));
  }

  private void noteAccepted(WrittenRow row) {
    for (int column = 0; column < row.cells().size(); column++) {
      if (row.cells().get(column) instanceof WrittenCell.Unknown unknown) {
        start(unknown.name(), new RelationSlot(row.relation().node(), column));
      }
    }
  }

  private void start(String name, RelationSlot slot) {
    originsOf(slot).add(slot);
    int bracket = name.indexOf('(');
    Type type = program.relation(slot.node()).columns().get(slot.column()).type();
    unite(new Stem(bracket < 0 ? name : name.substring(0, bracket), type), slot);
  }

  private void spread() {
    for (Deque<RelationSlot> pending = new ArrayDeque<>(origins.keySet()); !pending.isEmpty(); ) {
      RelationSlot from = pending.remove();
      for (RelationSlot to : copies.getOrDefault(from, Set.of())) {
        if (originsOf(to).addAll(originsOf(from))) {
          pending.add(to);
        }
      }
    }
  }

  /** An unknown that is replaced by one made from it would give rise to yet another. */
  private void refuseEndlessMerging(Set<String> equalities) {
    Graph<Object, DefaultEdge> makes = new DefaultDirectedGraph<>(null, DefaultEdge::new, false);
    for (Invention each : inventions) {
      for (RelationSlot origin : originsOf(each.from())) {
        Graphs.addEdgeWithVertices(makes, find(origin), find(each.made()));
      }
    }
    Set<Object> circular = new CycleDetector<>(makes).findCycles();
    for (String equality : equalities) {
      for (Invention each : inventions) {
        if (circular.contains(kindOf(equality))
            && find(each.made()).equals(kindOf(equality))
            && originsOf(each.from()).stream().map(this::find).anyMatch(circular::contains)) {
          Relation merging = program.relation(equality);
          throw Problem.of(
                  Problem.Category.CYCLE,
                  "the equality `%s` could make unknowns without end: it merges unknowns with those that are made from them"
                      .formatted(merging.name()))
              .at(merging.place())
              .withNote("`" + each.rule().rule() + "` makes them from others", each.rule().place())
              .withHelp("keep the merged unknowns out of the variables that this rule's head uses")
              .exception();
        }
      }
    }
  }

  private Set<RelationSlot> originsOf(RelationSlot slot) {
    return origins.computeIfAbsent(slot, none -> new HashSet<>());
  }

  private void unite(Object one, Object other) {
    kinds.union(find(one), find(other));
  }

  private Object find(Object member) {
    if (known.add(member)) {
      kinds.addElement(member);
    }
    return kinds.find(member);
  }
}
