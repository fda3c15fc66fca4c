package dev.consort.rules.sharing;

import dev.consort.algebra.Node;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Network;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Author;
import dev.consort.rules.checking.Schema;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Checks that what a project shares can stand without anything that it keeps. */
public final class Shares {
  private final Author home;
  private final Schema schema;
  private final List<Problem> problems;
  private final Map<String, Statement.Share> shares = new TreeMap<>();

  private Shares(Author home, Schema schema, List<Problem> problems) {
    this.home = home;
    this.schema = schema;
    this.problems = problems;
  }

  /** The first author's shares. What is wrong with them is added to {@code problems}. */
  public static List<Network.Share> check(
      List<Author> authors,
      String self,
      Schema schema,
      List<Node> viewNodes,
      List<Problem> problems) {
    Shares checker = new Shares(authors.get(0), schema, problems);
    checker.home.only(Statement.Share.class).forEach(checker::add);
    if (!checker.shares.isEmpty()) {
      checker.home.only(Statement.Clause.class).forEach(checker::requireSharedParts);
      checker.refuseFeedback(reads(authors, viewNodes), Relation.nodeOf(self));
    }
    return checker.shares.entrySet().stream()
        .map(share -> new Network.Share(share.getKey(), share.getValue().asRows()))
        .toList();
  }

  private void add(Statement.Share share) {
    Name name = share.relation();
    Relation relation = schema.resolveOwn(name, "share", problems);
    Statement.Share earlier = relation == null ? null : shares.putIfAbsent(name.key(), share);
    if (earlier != null && earlier.asRows() != share.asRows()) {
      refuse("`" + name + "` is shared both with its rules and as rows", name, "remove one");
    } else if (relation != null && relation.kind() == Relation.Kind.VIEW && !share.asRows()) {
      refuse(
          "`" + name + "` is a view, and only its rows can be shared",
          name,
          "write `share rows " + name + ".`");
    }
  }

  private void requireSharedParts(Statement.Clause clause) {
    Optional<Name> shared =
        clause.heads().stream()
            .map(Expression.Call::name)
            .filter(this::isSharedWithRules)
            .findFirst();
    if (shared.isEmpty()) {
      return;
    }
    for (Expression.Call head : clause.heads()) {
      if (!isSharedWithRules(head.name()) && schema.knows(head.name())) {
        refuse(
            "this rule defines the shared `"
                + shared.get()
                + "`, and would reveal how `"
                + head.name()
                + "` is made",
            head.name(),
            "share both, or split the rule");
      }
    }
    clause
        .premiseNames()
        .filter(
            name ->
                !name.key().contains(".") && schema.knows(name) && !shares.containsKey(name.key()))
        .forEach(
            name ->
                refuse(
                    "the shared relation `"
                        + shared.get()
                        + "` reads `"
                        + name
                        + "`, which is not shared",
                    name,
                    "share `"
                        + name
                        + "` too, or write `share rows "
                        + shared.get()
                        + ".` to publish only the result"));
  }

  /** Published rows are a source, so a row that came back round would hold itself up for ever. */
  private void refuseFeedback(Map<String, Set<String>> reads, String self) {
    shares.forEach(
        (name, share) -> {
          if (share.asRows()) {
            reads.computeIfAbsent(self + "." + name, unused -> new HashSet<>()).add(name);
          }
        });
    shares.forEach(
        (name, share) -> {
          if (share.asRows() && upstream(name, reads).contains(self + "." + name)) {
            refuse(
                "`"
                    + share.relation()
                    + "` depends on its own publication, so its rows cannot be shared",
                share.relation(),
                "write `share "
                    + share.relation()
                    + ".`, so that peers derive it from its sources");
          }
        });
  }

  private static Map<String, Set<String>> reads(List<Author> authors, List<Node> viewNodes) {
    Map<String, Set<String>> reads = new HashMap<>();
    viewNodes.forEach(node -> reads.put(node.name(), new HashSet<>(node.reads())));
    for (Author author : authors) {
      for (Statement.Clause clause :
          author.only(Statement.Clause.class).filter(clause -> !clause.body().isEmpty()).toList()) {
        List<String> read = clause.premiseNames().map(name -> author.qualify(name.key())).toList();
        clause
            .heads()
            .forEach(
                head ->
                    reads
                        .computeIfAbsent(
                            author.qualify(head.name().key()), unused -> new HashSet<>())
                        .addAll(read));
      }
    }
    return reads;
  }

  private static Set<String> upstream(String name, Map<String, Set<String>> reads) {
    Set<String> found = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(name));
    while (!pending.isEmpty()) {
      reads.getOrDefault(pending.pop(), Set.of()).stream()
          .filter(found::add)
          .forEach(pending::push);
    }
    return found;
  }

  private boolean isSharedWithRules(Name name) {
    Statement.Share share = shares.get(name.key());
    return share != null && !share.asRows();
  }

  private void refuse(String message, Name where, String help) {
    problems.add(Problem.of(Problem.Category.UNSAFE, message).at(where.place()).withHelp(help));
  }
}
