package dev.consort.formats;

import dev.consort.formats.RdfParsing.Triple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Reads RDF as a record for each triple. The library's parsers push their triples, so one runs in a
 * thread of its own, a few batches ahead.
 */
final class RdfReader implements RecordReader {
  static final List<String> COLUMNS =
      List.of("subject", "predicate", "object", "datatype", "language");
  private static final int BATCH_SIZE = 512;

  private record Batch(List<Triple> triples, boolean isLast, @Nullable Throwable failure) {}

  private final String file;
  private final ReadOptions options;
  private final WantedColumns.Layout layout;
  private final BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(4);
  private final Thread parser;
  private Batch batch = new Batch(List.of(), false, null);
  private Iterator<Triple> triples = Collections.emptyIterator();
  private long line;

  RdfReader(Input input, Format format, ReadOptions options, WantedColumns selection) {
    this.options = options;
    file = input.name();
    layout = selection.byName(new Header(COLUMNS, file, 0));
    parser = new Thread(() -> parse(input, format), "rdf");
    parser.setDaemon(true);
    parser.start();
  }

  @Override
  public List<String> columns() {
    return layout.names;
  }

  @Override
  public @Nullable String @Nullable [] next() {
    while (!triples.hasNext()) {
      if (batch.failure() instanceof Error error) {
        throw error;
      }
      if (batch.failure() instanceof RuntimeException fault) {
        throw fault;
      }
      if (batch.isLast()) {
        return null;
      }
      batch = take();
      triples = batch.triples().iterator();
    }
    Triple triple = triples.next();
    line = triple.line();
    @Nullable String[] record = new String[layout.positions.length];
    for (int i = 0; i < record.length; i++) {
      record[i] = triple.cells().get(layout.positions[i]);
    }
    return options.withNulls(record);
  }

  @Override
  public FormatException errorAt(int cell, String problem, @Nullable String help) {
    return new FormatException(problem, file, line, 0, help);
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public void close() {
    parser.interrupt();
  }

  private void parse(Input input, Format format) {
    List<Triple> parsed = new ArrayList<>();
    Throwable failure = null;
    try {
      new RdfParsing(input, format, options.encoding())
          .run(
              triple -> {
                parsed.add(triple);
                if (parsed.size() == BATCH_SIZE) {
                  if (!offer(new Batch(List.copyOf(parsed), false, null))) {
                    throw new CancellationException();
                  }
                  parsed.clear();
                }
              });
    } catch (RuntimeException | Error fault) {
      failure = fault;
    }
    offer(new Batch(parsed, true, failure));
  }

  /** Says whether the reader is still open. */
  private boolean offer(Batch full) {
    try {
      batches.put(full);
      return true;
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private Batch take() {
    try {
      return batches.take();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new FormatException("reading was interrupted", file, null);
    }
  }
}
