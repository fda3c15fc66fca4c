package dev.consort.project.sync;

import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.engine.Workers;
import dev.consort.project.catalog.CacheJson;
import dev.consort.project.sources.FileSources;
import dev.consort.project.sources.SourceFile;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A source's file, for another process to read. Each row ends in the number of its part. */
record FileBatch(
    String name, String path, long bytes, String digest, String source, String feed, long number)
    implements Workers.Batch {
  static FileBatch of(SourceFile file, Relation source, SourceFeed.External feed, long number) {
    return new FileBatch(
        file.name(),
        file.path().toAbsolutePath().toString(),
        file.path().toFile().length(),
        file.digest(),
        CacheJson.write(source),
        CacheJson.write(feed),
        number);
  }

  @Override
  public void read(Consumer<@Nullable Object[]> rows) {
    SourceFile file = FileSources.at(name, Path.of(path));
    if (!file.digest().equals(digest)) {
      throw new IllegalStateException(path + " is another file here");
    }
    Relation relation = CacheJson.read(source, Relation.class);
    FileSources.read(
        file,
        relation,
        CacheJson.read(feed, SourceFeed.External.class),
        PartLoader.numbering(relation.columns().size(), number, rows));
  }
}
