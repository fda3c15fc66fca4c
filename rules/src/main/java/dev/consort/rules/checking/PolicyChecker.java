package dev.consort.rules.checking;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Origin;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Limits;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks trust, keys and preferences. */
public final class PolicyChecker {
  private static final int MOST_PREFERRED = 900;

  private final String self;
  private final List<Problem> problems;
  private final KnownGrounds grounds;
  private final List<Policies.Distrust> distrusts = new ArrayList<>();
  private final Map<String, Set<String>> shunned = new TreeMap<>();
  private final Set<Policies.Key> keys = new LinkedHashSet<>();
  private final Map<String, List<String>> preferences = new TreeMap<>();
  private final Map<String, List<String>> preferencesFor = new TreeMap<>();

  /** As the author of the statements being checked sees it. */
  private Schema schema;

  private PolicyChecker(String self, List<Author> authors, Schema schema, List<Problem> problems) {
    this.self = Relation.nodeOf(self);
    this.schema = schema;
    this.problems = problems;
    this.grounds = new KnownGrounds(this.self, authors, problems);
  }

  /** Checks all authors' policies. One that fails is left out, and adds to {@code problems}. */
  public static Policies check(
      List<Author> authors, String self, Schema schema, List<Problem> problems) {
    PolicyChecker checker = new PolicyChecker(self, authors, schema, problems);
    for (Author author : authors) {
      checker.schema = schema.seenBy(author);
      author.statements().forEach(checker::check);
    }
    List<Policies.Key> keys =
        checker.keys.stream()
            .sorted(Comparator.comparing(key -> key.relation().node() + key.columns()))
            .toList();
    Decisions decisions = Decisions.check(authors, keys, schema, problems);
    return new Policies(
        checker.self,
        checker.grounds.providers(),
        checker.distrusts,
        checker.shunned,
        decisions.accepted(),
        decisions.rejected(),
        keys,
        checker.preferences,
        checker.preferencesFor);
  }

  private String writer() {
    return schema.author().isHome() ? self : schema.author().peer();
  }

  private void check(Statement statement) {
    if (statement instanceof Statement.Distrust distrust) {
      Alternatives.of(distrust.conditions(), distrust.rows().place(), problems)
          .forEach(conditions -> distrust(distrust, conditions));
    } else if (statement instanceof Statement.DistrustPeer distrust
        && isOtherPeer(distrust.peer(), "distrust itself")) {
      shunned
          .computeIfAbsent(schema.author().peer(), author -> new TreeSet<>())
          .add(distrust.peer().key());
    } else if (statement instanceof Statement.Key key) {
      key(key);
    } else if (statement instanceof Statement.Preference preference) {
      prefer(preference.peers(), preference.relation());
    }
  }

  private void distrust(Statement.Distrust distrust, List<Expression> conditions) {
    int before = problems.size();
    Name ground = distrust.ground();
    if (distrust.namesPeer()) {
      grounds.checkPeer(ground, schema.author());
    } else {
      grounds.checkLabel(ground, schema);
    }
    Relation relation = schema.resolveOwn(distrust.rows().name(), "govern", problems);
    if (relation == null) {
      return;
    }
    RuleScope scope = new RuleScope(problems);
    Expression.Call rows = distrust.rows();
    if (rows.arguments().isEmpty() && !relation.isProposition()) {
      Expression.Argument any =
          new Expression.Argument(null, new Expression.Wildcard(rows.place()));
      rows =
          new Expression.Call(
              rows.name(), Collections.nCopies(relation.columns().size(), any), rows.place());
    }
    List<Expression> body = Stream.concat(Stream.of(rows), conditions.stream()).toList();
    List<Rule.Premise> premises =
        new BodyChecker(scope, new ExpressionChecker(scope, schema, problems), schema, problems)
            .check(body)
            .orElse(null);
    if (premises == null || problems.size() > before) {
      return;
    }
    List<Expr> nulls =
        relation.columns().stream().map(column -> Expr.nullOf(column.type())).toList();
    Rule matching =
        new Rule(
            new Origin("", "", distrust.rows().place()),
            List.of(),
            List.of(new Rule.Head(relation, nulls)),
            premises);
    if (matching.premises(Rule.Match.class).count() > 1
        || matching.premises(Rule.Each.class).findAny().isPresent()) {
      refuse(
          Problem.Category.UNSUPPORTED,
          "the condition of a `distrust` cannot read relations, split texts or count through a range",
          distrust.rows().name(),
          "test only the row's own values, or put the condition into the rule");
      return;
    }
    distrusts.add(
        new Policies.Distrust(
            relation,
            distrust.namesPeer()
                ? Policies.Ground.peer(ground.key())
                : Policies.Ground.rule(writer(), ground.key()),
            matching));
  }

  private void key(Statement.Key key) {
    Relation relation = schema.resolveOwn(key.relation(), "govern", problems);
    if (relation == null) {
      return;
    }
    if (relation.kind() != Relation.Kind.RELATION) {
      refuse(
          Problem.Category.UNSUPPORTED,
          "only a relation can have a key, and `" + relation.name() + "` is not one",
          key.relation(),
          "declare a `relation`, copy the rows into it with a rule, and give that the key");
      return;
    }
    List<Integer> columns =
        key.columns().stream()
            .map(column -> AtomArguments.find(column, relation, problems))
            .distinct()
            .sorted()
            .toList();
    if (!columns.contains(-1)) {
      keys.add(new Policies.Key(relation, columns));
    }
  }

  private void prefer(List<Name> order, @Nullable Name subject) {
    List<String> preferred = new ArrayList<>();
    if (subject == null) {
      if (preferences.putIfAbsent(schema.author().peer(), preferred) != null) {
        refuse(
            Problem.Category.NAME,
            "a project has one `prefer` without `for`",
            order.get(0),
            "list all the peers in one statement, as in `prefer a > b > c.`");
        return;
      }
    } else {
      Relation relation = schema.resolveOwn(subject, "govern", problems);
      if (relation != null && relation.kind() != Relation.Kind.RELATION) {
        refuse(
            Problem.Category.UNSUPPORTED,
            "only a relation has conflicts to settle, and `" + subject + "` is not one",
            subject,
            "name the relation that has the key");
      } else if (relation != null
          && preferencesFor.putIfAbsent(relation.node(), preferred) != null) {
        refuse(
            Problem.Category.NAME,
            "`" + subject + "` has another `prefer`",
            subject,
            "list all the peers in one statement, as in `prefer a > b for " + subject + ".`");
      }
    }
    if (order.size() > MOST_PREFERRED) {
      problems.add(Limits.exceeded("this `prefer`", MOST_PREFERRED, "peers", order.get(0).place()));
      return;
    }
    for (Name peer : order) {
      if (preferred.contains(peer.key())) {
        refuse(Problem.Category.NAME, "`" + peer + "` is listed twice", peer, "remove one");
      } else if (isOtherPeer(peer, "list itself: it ranks above every peer")) {
        preferred.add(peer.key());
      }
    }
  }

  private boolean isOtherPeer(Name peer, String whatSelfCannot) {
    if (peer.key().equals(writer())) {
      refuse(
          Problem.Category.NAME,
          "`" + peer + "` is this project, which cannot " + whatSelfCannot,
          peer,
          "");
      return false;
    }
    return grounds.checkPeer(peer, schema.author());
  }

  private void refuse(Problem.Category category, String message, Name where, String help) {
    problems.add(Problem.of(category, message).at(where.place()).withHelp(help));
  }
}
