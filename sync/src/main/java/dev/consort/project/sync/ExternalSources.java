package dev.consort.project.sync;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.engine.Workers;
import dev.consort.formats.Download;
import dev.consort.project.catalog.LoadedParts;
import dev.consort.project.sources.FileSources;
import dev.consort.project.sources.SourceFile;
import dev.consort.project.sources.TableSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sources that have a {@code from}. Each operation reports on all of them before it fails. */
public final class ExternalSources {
  private ExternalSources() {}

  private record FilePart(SourceFile file, Relation source, SourceFeed.External feed)
      implements SourcePart {
    @Override
    public String name() {
      return file.name();
    }

    @Override
    public String stamp() {
      return file.stamp();
    }

    @Override
    public String stampSince(String earlier) {
      return file.stampSince(earlier);
    }

    @Override
    public String digest() {
      return file.digest();
    }

    @Override
    public void read(Consumer<@Nullable Object[]> rows) {
      FileSources.read(file, source, feed, rows);
    }

    @Override
    public void readAhead(Consumer<@Nullable Object[]> rows) {
      FileSources.readAhead(file, source, feed, rows);
    }

    @Override
    public Optional<Workers.Batch> batch(long number) {
      return Download.isUrl(feed.location())
          ? Optional.empty()
          : Optional.of(FileBatch.of(file, source, feed, number));
    }
  }

  static void checkDeclarations(Program program) {
    forEach(
        program,
        (source, feed) -> {
          List<Problem> problems =
              feed.kind() == SourceFeed.Kind.FILES
                  ? FileSources.check(source, feed)
                  : new TableSource(source, feed).check();
          if (!problems.isEmpty()) {
            throw new ConsortException(problems);
          }
        });
  }

  /** Reads every file and table, and keeps nothing. */
  public static void check(
      Path folder, TableSources tables, Program program, Consumer<String> notes) {
    forEach(
        program,
        (source, feed) -> {
          if (feed.kind() == SourceFeed.Kind.TABLE) {
            tables.check(new TableSource(source, feed), program, notes);
          } else {
            for (SourceFile file : FileSources.list(folder, feed)) {
              try {
                FileSources.read(file, source, feed, row -> {});
              } finally {
                file.release();
              }
            }
          }
        });
  }

  /** Ends the attempt unless every URL has been fetched. Gives their files, by source. */
  static Map<Relation, SourceFile> downloaded(Update update, SourceAccess access) {
    Map<Relation, SourceFile> files = new HashMap<>();
    SourceReadings readings = update.readings();
    forEach(
        update.program(),
        (source, feed) -> {
          if (feed.kind() == SourceFeed.Kind.FILES
              && Download.isUrl(feed.location())
              && readings.wants(source)) {
            Optional<LoadedParts> last = loader(update, source).stored(reading(source, feed));
            Supplier<SourceFile> request =
                () -> access.downloads().request(access.folder(), source.node(), feed, last);
            files.put(source, readings.blaming(source, request));
          }
        });
    access.downloads().requireFetched();
    return files;
  }

  /** Lists all files, and then loads them. Tables are left to {@link TableReading}. */
  static void load(Update update, Path folder, Map<Relation, SourceFile> downloaded) {
    record Listed(Relation source, String reading, List<SourcePart> parts) {}
    List<Listed> listed = new ArrayList<>();
    SourceReadings readings = update.readings();
    forEach(
        update.program(),
        (source, feed) -> {
          if (feed.kind() == SourceFeed.Kind.FILES && readings.wants(source)) {
            SourceFile copy = downloaded.get(source);
            List<SourceFile> files =
                copy == null
                    ? readings.blaming(source, () -> FileSources.list(folder, feed))
                    : List.of(copy);
            List<SourcePart> parts =
                files.stream().<SourcePart>map(file -> new FilePart(file, source, feed)).toList();
            listed.add(new Listed(source, reading(source, feed), parts));
          }
        });
    for (Listed each : listed) {
      readings.blaming(
          each.source(), () -> loader(update, each.source()).load(each.reading(), each.parts()));
      readings.read(each.source());
    }
  }

  private static PartLoader loader(Update update, Relation source) {
    return new PartLoader(update, update.node(update.program().sourceNode(source)));
  }

  private static String reading(Relation source, SourceFeed.External feed) {
    Stream<String> columns =
        source.columns().stream()
            .flatMap(
                column ->
                    Stream.of(
                        column.name(),
                        column.type().encoded()
                            + (column.declared() == null ? "" : column.typeName())));
    Stream<String> options =
        feed.options().stream().flatMap(option -> Stream.of(option.name(), option.value()));
    return Digests.of(
        Stream.of(columns, feed.selectors().stream(), options)
            .flatMap(texts -> texts)
            .collect(Collectors.joining("\0")));
  }

  private static void forEach(Program program, BiConsumer<Relation, SourceFeed.External> action) {
    List<Problem> problems = new ArrayList<>();
    for (Relation relation : program.relations()) {
      if (program.feed(relation) instanceof SourceFeed.External feed) {
        try {
          action.accept(relation, feed);
        } catch (ConsortException failure) {
          problems.addAll(failure.problems());
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
  }
}
