package dev.consort.rules.sharing;

import dev.consort.algebra.NodeRole;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Columns;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import dev.consort.rules.syntax.StatementReader;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The text that a publication carries: one statement a line, sorted, with no comment, no location
 * of a source, and no name that only unshared parts use.
 */
public final class PublishedProgram {
  private final Program program;
  private final Map<String, Boolean> asRows = new TreeMap<>();
  private final Set<String> lines = new TreeSet<>();
  private final Set<String> labels = new HashSet<>();
  private final Set<String> providers = new HashSet<>();
  private final Set<String> peersRead = new TreeSet<>();

  private PublishedProgram(Program program) {
    this.program = program;
    program
        .governance()
        .network()
        .shares()
        .forEach(share -> asRows.put(share.relation(), share.asRows()));
  }

  /** The published part of the rule files that {@code program} was compiled from. */
  public static String of(List<ProgramFile> files, Program program) {
    PublishedProgram published = new PublishedProgram(program);
    Map<Statement, String> written = new LinkedHashMap<>();
    files.forEach(file -> StatementReader.readWithText(file, written::put));
    List<String> declarations =
        published.asRows.keySet().stream()
            .filter(published::isDeclared)
            .map(published::declaration)
            .toList();
    written.forEach(published::addRule);
    written.forEach(published::addPolicy);
    Stream<String> peers = published.peersRead.stream().map(peer -> "peer " + peer + ".");
    return Stream.of(peers, declarations.stream(), published.lines.stream())
        .flatMap(part -> part)
        .map(line -> line + "\n")
        .collect(Collectors.joining());
  }

  /** An equality rule declares the relation of its pairs itself. */
  private boolean isDeclared(String name) {
    return program.governance().equalities().stream()
        .noneMatch(each -> each.relation().equals(name));
  }

  private String declaration(String name) {
    Relation relation = program.relation(name).orElseThrow();
    String columns =
        relation.spelt(relation.columns()).stream()
            .map(column -> identifier(column.name(), relation) + ": " + Columns.written(column))
            .collect(Collectors.joining(", "));
    String provider = isDefinedAbroad(name) ? program.governance().providers().get(name) : null;
    if (provider != null) {
      providers.add(provider);
    }
    return "%s %s(%s)%s."
        .formatted(
            isDerivedAbroad(name) ? "relation" : "source",
            identifier(relation.name(), relation),
            columns,
            provider == null ? "" : " by " + provider);
  }

  /**
   * A view's names can be any text, which must never become more than a name in another's program.
   */
  private static String identifier(String name, Relation relation) {
    if (!Name.isIdentifier(name)) {
      throw Problem.of(
              Problem.Category.NAME,
              "`"
                  + relation.name()
                  + "` cannot be shared: rules have no way to write the name `"
                  + name
                  + "`")
          .at(relation.place())
          .withHelp("use letters, digits and `_`")
          .exception();
    }
    return name;
  }

  private void addRule(Statement statement, String text) {
    if (statement instanceof Statement.Clause clause
        && isDerivedAbroad(clause.heads().get(0).name().key())) {
      lines.add(text);
      Optional.ofNullable(clause.label()).ifPresent(label -> labels.add(label.key()));
      clause
          .premiseNames()
          .map(name -> Relation.peerOf(name.key()))
          .filter(peer -> !peer.isEmpty())
          .forEach(peersRead::add);
    }
  }

  /** A source's own rejections and distrusts are applied at home, and those rows never leave. */
  private void addPolicy(Statement statement, String text) {
    if (statement instanceof Statement.Preference preference) {
      addPreference(preference);
    } else if (isPublished(statement)) {
      lines.add(text);
    }
  }

  /**
   * A relation's own preference leaves even if no peer is left in it, as it hides the project's.
   */
  private void addPreference(Statement.Preference preference) {
    String order =
        preference.peers().stream()
            .map(Name::key)
            .filter(this::canMatter)
            .collect(Collectors.joining(" > "));
    Name subject = preference.relation();
    Stream<String> keyed =
        program.governance().keys().stream()
            .map(Governance.Key::relation)
            .filter(this::isDerivedAbroad);
    if (subject == null && !order.isEmpty() && keyed.findAny().isPresent()) {
      lines.add("prefer " + order + ".");
    } else if (subject != null && keyed.anyMatch(subject.key()::equals)) {
      lines.add(("prefer " + order).strip() + " for " + subject.key() + ".");
    }
  }

  private boolean isPublished(Statement statement) {
    if (statement instanceof Statement.Decision decision) {
      String relation = decision.row().name().key();
      return decision.accepts() ? isDefinedAbroad(relation) : isDerivedAbroad(relation);
    }
    if (statement instanceof Statement.Distrust distrust) {
      String ground = distrust.ground().key();
      boolean matters =
          distrust.namesPeer()
              ? canMatter(ground)
              : labels.contains(ground) || (ground.contains(".") && !peersRead.isEmpty());
      return matters && isDerivedAbroad(distrust.rows().name().key());
    }
    if (statement instanceof Statement.DistrustPeer distrust) {
      return canMatter(distrust.peer().key())
          && asRows.keySet().stream().anyMatch(this::isDerivedAbroad);
    }
    return statement instanceof Statement.Key key && isDerivedAbroad(key.relation().key());
  }

  /** Any peer's rows may come to arrive through another's. */
  private boolean canMatter(String peer) {
    return providers.contains(peer)
        || peer.equals(program.governance().self())
        || !peersRead.isEmpty();
  }

  private boolean isDefinedAbroad(String name) {
    return !asRows.getOrDefault(name, true);
  }

  private boolean isDerivedAbroad(String name) {
    return isDefinedAbroad(name)
        && !program.feeds().containsKey(name)
        && !program.feeds().containsKey(NodeRole.Kind.GIVEN.nameIn(name));
  }
}
