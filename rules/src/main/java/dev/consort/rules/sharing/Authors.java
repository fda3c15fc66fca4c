package dev.consort.rules.sharing;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.rules.checking.Author;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import dev.consort.rules.syntax.StatementReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Reads a project's own files, then the publication of each peer that they reach. */
public final class Authors {
  private final String self;
  private final List<Problem> problems;
  private final List<Author> authors = new ArrayList<>();
  private final Set<String> reached = new TreeSet<>();
  private boolean readToTheEnd = true;

  /**
   * Reads them all, and adds to {@code problems}.
   *
   * @param publications by peer. One that has none yet has no statements
   */
  public Authors(
      String self,
      List<ProgramFile> files,
      Map<String, ProgramFile> publications,
      List<Problem> problems) {
    this.self = Relation.nodeOf(self);
    this.problems = problems;
    read("", files.stream().sorted(Comparator.comparing(ProgramFile::path)).toList());
    for (int next = 0; next < authors.size(); next++) {
      for (String peer : authors.get(next).peers()) {
        ProgramFile publication = publications.get(peer);
        if (reached.add(peer) && publication != null) {
          read(peer, List.of(publication));
        }
      }
    }
  }

  /** This project first. */
  public List<Author> all() {
    return authors;
  }

  /** Every peer that is read, whether or not it has published. */
  public List<String> reached() {
    return List.copyOf(reached);
  }

  /** False if so much was wrong that some statements were not even read. */
  public boolean readToTheEnd() {
    return readToTheEnd;
  }

  private void read(String peer, List<ProgramFile> files) {
    List<Statement> statements = new ArrayList<>();
    files.forEach(file -> readToTheEnd &= StatementReader.read(file, statements, problems));
    statements.removeIf(statement -> isRefused(statement, peer));
    authors.add(new Author(peer, statements));
  }

  private boolean isRefused(Statement statement, String peer) {
    if (statement instanceof Statement.Peer named
        && named.name().key().equals(peer.isEmpty() ? self : peer)) {
      problems.add(
          Problem.of(
                  Problem.Category.NAME,
                  "`" + named.name() + "` is this project, and not a peer of it")
              .at(named.name().place())
              .withHelp("read its own relations by their plain names"));
      return true;
    }
    if (peer.isEmpty()) {
      return false;
    }
    if (statement instanceof Statement.Declaration declaration
        && declaration.feed() instanceof SourceFeed.External) {
      return confined("read a file, a table or a URL", declaration.name());
    }
    if (statement instanceof Statement.Assertion assertion) {
      return confined("hold an assertion", assertion.relation());
    }
    return statement instanceof Statement.Share share
        && confined("hold a `share`", share.relation());
  }

  private boolean confined(String what, Name where) {
    problems.add(
        Problem.of(Problem.Category.UNSUPPORTED, "a publication cannot " + what).at(where.place()));
    return true;
  }
}
