package dev.consort.server.reading;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.consort.algebra.Column;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.algebra.program.WrittenStatement;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.RelationReport;
import dev.consort.project.Snapshot;
import dev.consort.project.browsing.Definitions;
import dev.consort.project.browsing.Lineage;
import dev.consort.project.provenance.printing.DecisionJson;
import dev.consort.server.http.Json;
import dev.consort.server.http.Refusal;
import dev.consort.server.http.RequestGuard;
import io.javalin.http.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a project's relations are, and where they come from. */
final class Relations {
  private static final long USUAL_STATEMENTS = 500;

  private record Parsed(Program program, Definitions definitions) {}

  private volatile @Nullable Parsed parsed;

  /** The one in the path. */
  static Relation named(Context context, Snapshot snapshot) {
    try {
      return snapshot.relation(context.pathParam("name"));
    } catch (ConsortException unknown) {
      throw new Refusal(404, unknown.problems().get(0));
    }
  }

  static void all(Context context, Snapshot snapshot) {
    ObjectNode answer =
        Json.object()
            .put("version", snapshot.version())
            .put("name", snapshot.program().governance().self())
            .put("access", word(RequestGuard.granted(context)))
            .put("open_conflicts", snapshot.openConflicts());
    ArrayNode listed = answer.putArray("relations");
    Describer describer = new Describer(snapshot);
    snapshot.program().relations().forEach(relation -> listed.add(describer.json(relation)));
    Json.send(context, answer);
  }

  void one(Context context, Snapshot snapshot) {
    Parameters asked = new Parameters(context, "limit", "after", "search");
    Relation relation = named(context, snapshot);
    ObjectNode answer = new Describer(snapshot).json(relation);
    SearchWords search = new SearchWords(asked.text("search").orElse(""));
    Definitions definitions = definitions(snapshot);
    List<WrittenStatement> statements =
        definitions.of(relation).stream().filter(each -> search.areIn(each.text())).toList();
    long skipped = asked.number("after", Long.MAX_VALUE).orElse(0L);
    long limit = asked.number("limit", JsonLinesAnswer.MOST).orElse(USUAL_STATEMENTS);
    ArrayNode listed = answer.putArray("definition");
    for (WrittenStatement each : statements.stream().skip(skipped).limit(limit).toList()) {
      ObjectNode json =
          listed
              .addObject()
              .put("kind", word(each.kind()))
              .put("place", each.place().file() + ":" + each.place().line())
              .put("text", each.text());
      definitions
          .decisionOf(each)
          .map(decision -> new RawValue(ValueSpelling.json(DecisionJson.of(decision))))
          .ifPresent(decision -> json.putRawValue("decision", decision));
    }
    Json.send(context, answer.put("omitted", statements.size() - listed.size()));
  }

  static ArrayNode json(List<Column> columns) {
    ArrayNode listed = Json.MAPPER.createArrayNode();
    columns.forEach(
        column -> listed.addObject().put("name", column.name()).put("type", column.typeName()));
    return listed;
  }

  /** A project decodes one object per text. Two texts can lower to equal programs. */
  @SuppressWarnings("ReferenceEquality")
  private Definitions definitions(Snapshot snapshot) {
    Parsed last = parsed;
    if (last == null || last.program() != snapshot.program()) {
      last = new Parsed(snapshot.program(), snapshot.definitions());
      parsed = last;
    }
    return last.definitions();
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static final class Describer {
    private final Snapshot snapshot;
    private final Lineage lineage;
    private final Map<String, RelationReport> changes = new HashMap<>();

    Describer(Snapshot snapshot) {
      this.snapshot = snapshot;
      this.lineage = new Lineage(snapshot.program());
      snapshot
          .latest()
          .ifPresent(version -> version.relations().forEach(it -> changes.put(it.name(), it)));
    }

    ObjectNode json(Relation relation) {
      RelationReport change = changes.get(relation.name());
      ObjectNode json =
          Json.object()
              .put("name", relation.name())
              .put("kind", word(relation.kind()))
              .put("rows", snapshot.count(relation.name()))
              .put("inserted", change == null ? 0 : change.inserted())
              .put("deleted", change == null ? 0 : change.deleted())
              .put("recursive", lineage.isRecursive(relation))
              .put("owner", lineage.owner(relation));
      if (snapshot.program().feed(relation) instanceof SourceFeed.External feed) {
        json.put("from", feed.location());
      }
      json.set("columns", Relations.json(relation.columns()));
      lineage.peers(relation).forEach(json.putArray("peers")::add);
      lineage.reads(relation).stream().map(Relation::name).forEach(json.putArray("reads")::add);
      return json;
    }
  }
}
