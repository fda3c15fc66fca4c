package dev.consort.project.sync;

import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.sources.TableSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The sources of a program that fail as one: the tables of a database, or any other source alone.
 */
final class SourceGroups {
  private final List<Relation> sources = new ArrayList<>();
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, List<Relation>> members = new HashMap<>();

  SourceGroups(Program program) {
    for (Relation source : program.relations()) {
      if (program.feed(source) instanceof SourceFeed.External feed) {
        String name =
            feed.kind() == SourceFeed.Kind.TABLE
                ? "#database " + new TableSource(source, feed).database()
                : "#source " + source.node();
        sources.add(source);
        names.put(source.node(), name);
        members.computeIfAbsent(name, unused -> new ArrayList<>()).add(source);
      }
    }
  }

  /** All that have a {@code from}. */
  List<Relation> sources() {
    return sources;
  }

  /** The name of the group of a source's node. No node has such a name. */
  String nameOf(String node) {
    return Objects.requireNonNull(names.get(node), node);
  }

  /** The sources that fail with this one, itself among them. */
  List<Relation> fellowsOf(Relation source) {
    return Objects.requireNonNull(members.get(nameOf(source.node())));
  }
}
