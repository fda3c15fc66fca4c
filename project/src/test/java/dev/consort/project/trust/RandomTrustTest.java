package dev.consort.project.trust;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.program.Program;
import dev.consort.project.Change;
import dev.consort.project.Decision;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.random.Seeds;
import dev.consort.project.scripts.CheckedProject;
import dev.consort.project.trust.TrustModel.Distrust;
import dev.consort.project.trust.TrustModel.Pair;
import dev.consort.project.trust.TrustModel.Rejection;
import dev.consort.project.trust.TrustModel.Row;
import dev.consort.project.trust.TrustModel.Rule;
import dev.consort.project.trust.TrustModel.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Random programs, policies, decisions and data, against {@link TrustModel} after every write. */
public class RandomTrustTest {
  private static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);
  private static final List<String> SOURCES = List.copyOf(TrustModel.SOURCES.keySet());
  private static final List<String> PEERS = List.of("alice", "bob", "cat", "dan");
  private static final List<String> RELATIONS = List.of("p", "q", "r");

  protected String database() {
    return "";
  }

  protected int seeds() {
    return 6;
  }

  @TestFactory
  Stream<DynamicTest> agreeWithTheDefinitions(@TempDir Path scratch) {
    return Seeds.tests(seeds(), scratch, (seed, folder) -> new Run(seed, folder).run(database()));
  }

  private static final class Run {
    private final Random random;
    private final Path folder;
    private final TrustModel model = new TrustModel();
    private final List<String> story = new ArrayList<>();
    private CheckedProject project;
    private Program program = Program.EMPTY;

    Run(long seed, Path folder) {
      this.random = new Random(seed * 7919 + 1);
      this.folder = folder;
      if (seed % 3 == 1) {
        model.rules.add(new Rule("there", Shape.COPY, "q", "p", "p"));
        model.rules.add(new Rule("back", Shape.COPY, "p", "q", "q"));
        model.keyed.add("p");
      }
    }

    void run(String database) throws IOException {
      inventRules();
      IntStream.range(0, 3).forEach(unused -> editPolicies());
      try (CheckedProject opened = new CheckedProject(folder, database)) {
        project = opened;
        sync();
        changeData(16);
        for (int step = 0; step < 9; step++) {
          switch (step % 3) {
            case 0 -> decide();
            case 1 -> changeData(4);
            default -> {
              editPolicies();
              sync();
            }
          }
        }
        project.verify();
      }
    }

    private void inventRules() {
      model.viewInputs.addAll(List.of(pick(SOURCES), pick(List.of("p", "q"))));
      for (String head : RELATIONS) {
        List<String> below =
            head.equals("r")
                ? List.of("p", "q", "p", "q", TrustModel.VIEW, pick(SOURCES))
                : SOURCES;
        List<String> beside =
            head.equals("r") ? List.of("r", "p", "q") : List.of("p", "q", pick(SOURCES));
        for (int index = 0; index < 4; index++) {
          Shape shape =
              index < 2
                  ? Shape.COPY
                  : pick(List.of(Shape.SWAP, Shape.JOIN, Shape.JOIN, Shape.UNLESS));
          String second = shape == Shape.JOIN && random.nextBoolean() ? pick(beside) : pick(below);
          model.rules.add(
              new Rule(
                  "m" + model.rules.size(),
                  shape,
                  head,
                  index < 2 ? pick(below) : pick(beside),
                  second));
        }
      }
    }

    private void editPolicies() {
      switch (random.nextInt(8)) {
        case 0 -> toggle(model.shunned, pick(PEERS));
        case 1, 2 -> {
          toggle(model.keyed, pick(RELATIONS));
          if (hasRivalAccepts()) {
            model.keyed.clear();
          }
        }
        case 3 -> {
          List<String> order = new ArrayList<>(PEERS);
          Collections.shuffle(order, random);
          model.preferred.clear();
          model.preferred.addAll(order.subList(0, 1 + random.nextInt(3)));
          model.keyed.add(
              model.accepted.isEmpty()
                  ? pick(RELATIONS)
                  : model.keyed.stream().findFirst().orElse("r"));
          if (hasRivalAccepts()) {
            model.keyed.clear();
          }
        }
        default -> {
          if (model.distrusts.size() > 1) {
            model.distrusts.remove(0);
          }
          boolean ofPeer = random.nextBoolean();
          String relation = pick(List.of("p", "q", "r", "r", TrustModel.VIEW, pick(SOURCES)));
          model.distrusts.add(
              new Distrust(
                  relation, ofPeer, ofPeer ? pick(PEERS) : pick(model.rules).label(), value()));
        }
      }
    }

    private void decide() {
      String relation = pick(List.of("p", "q", "r", TrustModel.VIEW, pick(SOURCES), pick(SOURCES)));
      Row row = new Row(relation, pair());
      Rejection rejection = new Rejection(relation, row.pair(), random.nextBoolean());
      Decision decision;
      if (random.nextInt(4) == 0 && !model.rejections.isEmpty()) {
        Rejection forgotten = model.rejections.get(0);
        model.rejections.removeIf(each -> text(each).equals(text(forgotten)));
        decision = Decision.forget(text(forgotten));
      } else if (random.nextBoolean()
          && model.accepted.stream()
              .noneMatch(each -> rejection.matches(each.relation(), each.pair()))) {
        model.rejections.add(rejection);
        decision = Decision.reject(text(rejection));
      } else {
        model.accepted.add(row);
        if (hasRivalAccepts()
            || model.rejections.stream().anyMatch(each -> each.matches(relation, row.pair()))) {
          model.accepted.remove(model.accepted.size() - 1);
          return;
        }
        decision = Decision.accept(relation + row.pair());
      }
      write(decision.toString(), each -> each.decide(List.of(decision), INCREMENTAL));
    }

    private void changeData(int size) {
      List<Change> changes = new ArrayList<>();
      for (int index = 0; index < size; index++) {
        boolean deletes = size < 10 && random.nextBoolean();
        Row row =
            deletes
                ? model.data.remove(random.nextInt(model.data.size()))
                : new Row(pick(SOURCES), pair());
        if (!deletes) {
          model.data.add(row);
        }
        changes.add(
            new Change(
                row.relation(),
                deletes ? -1 : 1,
                Arrays.asList(row.pair().x(), row.pair().y()),
                Place.NOWHERE));
      }
      Report report = write(changes.toString(), each -> each.apply(changes.stream(), INCREMENTAL));
      assertThat(report.relations())
          .extracting(RelationReport::strategy)
          .doesNotContain(Method.RECOMPUTE, Method.ADAPT);
    }

    private void sync() throws IOException {
      List<String> lines = new ArrayList<>();
      TrustModel.SOURCES.forEach(
          (name, peer) -> lines.add("source " + name + "(x: int, y: int) by " + peer + "."));
      RELATIONS.forEach(name -> lines.add("relation " + name + "(x: int, y: int)."));
      model.rules.forEach(
          rule ->
              lines.add(
                  "["
                      + rule.label()
                      + "] "
                      + rule.shape().text.formatted(rule.head(), rule.first(), rule.second())
                      + "."));
      for (Distrust each : model.distrusts) {
        String condition = each.least() == null ? "" : " if Y >= " + each.least();
        lines.add(
            "distrust "
                + each.relation()
                + "(_, Y) "
                + (each.ofPeer() ? "from " : "via ")
                + each.ground()
                + condition
                + ".");
      }
      model.shunned.forEach(peer -> lines.add("distrust " + peer + "."));
      model.keyed.forEach(name -> lines.add("key " + name + "(x)."));
      if (!model.preferred.isEmpty()) {
        lines.add("prefer " + String.join(" > ", model.preferred) + ".");
      }
      Files.write(folder.resolve("rules.dl"), lines);
      String view =
          "CREATE VIEW v AS SELECT x, y FROM %s UNION SELECT x, y FROM %s;"
              .formatted(model.viewInputs.toArray());
      Files.writeString(folder.resolve("view.sql"), view);
      write(String.join("\n", lines) + "\n" + view, each -> each.sync(INCREMENTAL));
    }

    private Report write(String what, Function<Project, Report> write) {
      story.add(what);
      Program before = program;
      Report report =
          project.write(
              each -> {
                Report written = write.apply(each);
                program = each.program();
                return written;
              });
      report.relations().forEach(relation -> checkStrategy(relation, before));
      assertThat(project.rows()).as(() -> String.join("\n\n", story)).isEqualTo(model.evaluate());
      assertThat(report.openConflicts()).isEqualTo(model.openConflicts);
      // Every write would take too long.
      if (story.size() % 4 == 3) {
        try (Snapshot snapshot = project.snapshot()) {
          new ProvenanceCheck(model, snapshot, String.join("\n\n", story))
              .run(new Random(story.size()));
        }
      }
      return report;
    }

    /** A policy may rebuild a relation only where it needs other tables or marks than there are. */
    private void checkStrategy(RelationReport relation, Program before) {
      String name = relation.name();
      Set<Method> allowed = EnumSet.of(SOURCES.contains(name) ? Method.LOAD : Method.INCREMENTAL);
      if (relation.inserted() + relation.deleted() == 0) {
        allowed.add(Method.UNCHANGED);
      }
      if (!SOURCES.contains(name)) {
        if (!tables(before, name, Node::meaning).equals(tables(program, name, Node::meaning))) {
          allowed.add(Method.ADAPT);
        }
        if (!tables(before, name, Node::types).equals(tables(program, name, Node::types))) {
          allowed.addAll(List.of(Method.ADAPT, Method.RECOMPUTE));
        }
      }
      assertThat(relation.strategy())
          .as(() -> String.join("\n\n", story) + "\n\nthe strategy of " + name)
          .isIn(allowed);
    }

    /**
     * Something about a relation's nodes, their cycles, and the hidden ones kept for them alone.
     */
    private static Map<String, Object> tables(
        Program program, String relation, Function<Node, Object> aspect) {
      Map<String, Node> nodes = program.nodes();
      Map<String, Object> found = new TreeMap<>();
      Set<String> needed = new HashSet<>(Set.of(relation));
      for (int turn = program.strata().size() - 1; turn >= 0; turn--) {
        Stratum stratum = program.strata().get(turn);
        if (!Collections.disjoint(stratum.names(), needed)) {
          stratum
              .nodes()
              .forEach(
                  node -> found.put(node.name(), List.of(stratum.names(), aspect.apply(node))));
          for (String read : stratum.reads()) {
            found.put(read, nodes.get(read).types());
            Node owner = nodes.get(nodes.get(read).owner());
            if (nodes.get(read).isHidden()
                && (owner.name().equals(relation) || !owner.reads().contains(read))) {
              needed.add(read);
            }
          }
        }
      }
      return found;
    }

    private boolean hasRivalAccepts() {
      List<Row> keyed =
          model.accepted.stream()
              .distinct()
              .filter(row -> model.keyed.contains(row.relation()) && row.pair().x() != null)
              .toList();
      return keyed.stream().map(row -> row.relation() + row.pair().x()).distinct().count()
          < keyed.size();
    }

    private static String text(Rejection rejection) {
      return rejection.relation()
          + (rejection.anySecond() ? "(" + rejection.row().x() + ", _)" : rejection.row());
    }

    private static void toggle(Set<String> set, String element) {
      if (!set.remove(element)) {
        set.add(element);
      }
    }

    private Pair pair() {
      return new Pair(value(), value());
    }

    private Long value() {
      return random.nextInt(8) == 0 ? null : Long.valueOf(random.nextInt(4));
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
