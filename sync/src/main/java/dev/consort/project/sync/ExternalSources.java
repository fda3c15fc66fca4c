package dev.consort.project.sync;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Feed;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Workers;
import dev.consort.formats.Download;
import dev.consort.project.sources.FileSources;
import dev.consort.project.sources.SourceFile;
import dev.consort.project.sources.TableSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sources that have a {@code from}. Each operation reports on all of them before it fails. */
public final class ExternalSources {
  private ExternalSources() {}

  private record FilePart(SourceFile file, Relation source, Feed.External feed) implements Part {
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
    public void release() {
      file.release();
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
              feed.kind() == Feed.Kind.FILES
                  ? FileSources.check(source, feed)
                  : new TableSource(source, feed).check();
          if (!problems.isEmpty()) {
            throw new ConsortException(problems);
          }
        });
  }

  /** Reads every file and table, and keeps nothing. */
  public static void check(Path folder, TableSources tables, Program program) {
    forEach(
        program,
        (source, feed) -> {
          if (feed.kind() == Feed.Kind.TABLE) {
            tables.check(new TableSource(source, feed));
          } else {
            using(parts(folder, source, feed), all -> all.forEach(part -> part.read(row -> {})));
          }
        });
  }

  /** Loads the files. Tables are left to {@link TableReading}. */
  static void load(Update update, Path folder) {
    List<Runnable> loads = new ArrayList<>();
    forEach(
        update.program(),
        (source, feed) -> {
          if (feed.kind() == Feed.Kind.TABLE) {
            return;
          }
          List<Part> parts = parts(folder, source, feed);
          loads.add(
              () ->
                  using(
                      parts,
                      all ->
                          new PartLoader(update, update.node(update.program().sourceNode(source)))
                              .load(reading(source, feed), all)));
        });
    loads.forEach(Runnable::run);
  }

  private static void using(List<Part> parts, Consumer<List<Part>> work) {
    try {
      work.accept(parts);
    } finally {
      parts.forEach(Part::release);
    }
  }

  private static List<Part> parts(Path folder, Relation source, Feed.External feed) {
    return FileSources.list(folder, feed).stream()
        .<Part>map(file -> new FilePart(file, source, feed))
        .toList();
  }

  private static String reading(Relation source, Feed.External feed) {
    Stream<String> columns =
        source.columns().stream()
            .flatMap(column -> Stream.of(column.name(), column.type().toString()));
    Stream<String> options =
        feed.options().stream().flatMap(option -> Stream.of(option.name(), option.value()));
    return Digests.of(
        Stream.of(columns, feed.selectors().stream(), options)
            .flatMap(texts -> texts)
            .collect(Collectors.joining("\0")));
  }

  private static void forEach(Program program, BiConsumer<Relation, Feed.External> action) {
    List<Problem> problems = new ArrayList<>();
    for (Relation relation : program.relations()) {
      if (program.feed(relation) instanceof Feed.External feed) {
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
