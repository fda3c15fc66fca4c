package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.Transaction;
import dev.consort.engine.Workers;
import dev.consort.project.catalog.LoadedParts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a source's change by reading only the parts that changed, and comparing them with the rows
 * that they gave before. Each stored row carries its part's number for that.
 */
final class PartLoader {
  private final Update update;
  private final Node source;
  private final List<Type> numbered;
  private final NullsSeen nulls;

  PartLoader(Update update, Node source) {
    this.update = update;
    this.source = source;
    this.numbered = numbered(source);
    this.nulls = new NullsSeen(source.types().size());
  }

  /** The source's types, then that of the part's number. */
  static List<Type> numbered(Node source) {
    return Stream.concat(source.types().stream(), Stream.of(Type.INT)).toList();
  }

  /** What the stored rows were read from, unless they must all be read again. */
  Optional<LoadedParts> stored(String reading) {
    return update
        .catalog()
        .parts(source.name())
        .filter(old -> old.reading().equals(reading) && update.situation().keepsShape(source))
        .map(old -> update.sources().readsInFull() ? withoutFingerprints(old) : old);
  }

  private static LoadedParts withoutFingerprints(LoadedParts loaded) {
    return new LoadedParts(
        loaded.reading(),
        loaded.parts().stream()
            .map(part -> new LoadedParts.Loaded(part.name(), part.number(), "", ""))
            .toList());
  }

  /**
   * Brings the source in line with its parts.
   *
   * @param reading changes whenever the same parts would give other rows
   */
  void load(String reading, List<SourcePart> parts) {
    Optional<LoadedParts> stored = stored(reading);
    Map<String, LoadedParts.Loaded> stale = new LinkedHashMap<>();
    stored.ifPresent(old -> old.parts().forEach(part -> stale.put(part.name(), part)));
    long lastNumber = stale.values().stream().mapToLong(LoadedParts.Loaded::number).max().orElse(0);

    List<LoadedParts.Loaded> loaded = new ArrayList<>();
    Map<Long, SourcePart> unread = new LinkedHashMap<>();
    for (SourcePart part : parts) {
      LoadedParts.Loaded old = stale.get(part.name());
      String stamp = part.stampSince(old == null ? "" : old.stamp());
      String digest =
          old != null && !stamp.isEmpty() && stamp.equals(old.stamp())
              ? old.digest()
              : part.digest();
      long number = old == null ? ++lastNumber : old.number();
      if (old != null && old.digest().equals(digest)) {
        stale.remove(part.name());
      } else {
        unread.put(number, part);
      }
      loaded.add(new LoadedParts.Loaded(part.name(), number, stamp, digest));
    }

    if (stored.isEmpty()) {
      loadWhole(unread);
    } else if (!unread.isEmpty() || !stale.isEmpty()) {
      loadDifference(unread, stale.values());
    }
    LoadedParts now = new LoadedParts(reading, loaded);
    if (!stored.equals(Optional.of(now))) {
      update.catalog().recordParts(source.name(), now);
    }
  }

  private void loadWhole(Map<Long, SourcePart> parts) {
    Table fresh = Table.fresh(source.name());
    update.compute(fresh, Query.copies(numbered, List.of()));
    read(parts, fresh);
    update
        .sources()
        .replace(
            source,
            nulls.columns(),
            "read " + listed(parts.values().stream().map(SourcePart::name)));
  }

  private void loadDifference(Map<Long, SourcePart> unread, Collection<LoadedParts.Loaded> stale) {
    Transaction transaction = update.transaction();
    Table rows = update.sources().storedRows(source);
    Table staged = new Table(source.name(), "staged");
    Table staleNumbers = new Table(source.name(), "stale");
    read(unread, staged);
    if (!stale.isEmpty()) {
      transaction.load(
          staleNumbers,
          List.of(Type.INT),
          sink -> stale.forEach(part -> sink.accept(new Object[] {part.number()})));
    }

    Expr isStale =
        Expr.test(
            Function.EQUAL,
            new Expr.Field(0, source.types().size(), Type.INT),
            new Expr.Field(1, 0, Type.INT));
    Term before =
        Term.copying(Atom.scan(rows), numbered).joining(Atom.scan(staleNumbers)).where(isStale);
    Query moved =
        Query.net(numbered, List.of(Term.copying(Atom.scan(staged), numbered), before.times(-1)));
    String names =
        listed(
            Stream.concat(
                unread.values().stream().map(SourcePart::name),
                stale.stream().map(LoadedParts.Loaded::name)));
    Set<Long> numbers = new HashSet<>(unread.keySet());
    stale.forEach(part -> numbers.add(part.number()));
    if (numbers.size() == 1) {
      update.sources().addToOnePart(source, moved, nulls.columns(), names + " changed");
    } else {
      update.sources().addNumbered(source, moved, nulls.columns(), names + " changed");
    }
  }

  private void read(Map<Long, SourcePart> parts, Table target) {
    Map<Long, SourcePart> left = new LinkedHashMap<>(parts);
    update.transaction().workers().ifPresent(workers -> delegate(left, target, workers));
    int width = source.types().size();
    update
        .transaction()
        .load(
            target,
            numbered,
            sink ->
                left.forEach(
                    (number, part) -> {
                      update.options().progress().accept("reading " + part.name());
                      read(part, numbering(width, number, sink).andThen(nulls::look));
                    }));
  }

  /** A third thread would only take the processor from the two that are at work. */
  private void read(SourcePart part, Consumer<@Nullable Object[]> rows) {
    if (update.transaction().loadsOnOwnThread()) {
      part.read(rows);
    } else {
      part.readAhead(rows);
    }
  }

  /** Removes the parts that the workers load. */
  private void delegate(Map<Long, SourcePart> parts, Table target, Workers workers) {
    Map<Long, Workers.Batch> batches = new LinkedHashMap<>();
    parts.forEach((number, part) -> part.batch(number).ifPresent(it -> batches.put(number, it)));
    if (batches.isEmpty()) {
      return;
    }
    update
        .options()
        .progress()
        .accept("reading " + listed(parts.values().stream().map(SourcePart::name)));
    Workers.Loaded loaded = workers.load(target, numbered, List.copyOf(batches.values()));
    nulls.add(loaded.nulls());
    List<Long> numbers = List.copyOf(batches.keySet());
    loaded.left().forEach(position -> batches.remove(numbers.get(position)));
    parts.keySet().removeAll(batches.keySet());
  }

  /** Passes on rows of so many columns, with a part's number after them. */
  static Consumer<@Nullable Object[]> numbering(
      int width, long number, Consumer<@Nullable Object[]> sink) {
    @Nullable Object[] numberedRow = new Object[width + 1];
    numberedRow[width] = number;
    return row -> {
      System.arraycopy(row, 0, numberedRow, 0, width);
      sink.accept(numberedRow);
    };
  }

  private static String listed(Stream<String> names) {
    List<String> distinct = names.distinct().toList();
    return distinct.size() <= 2
        ? String.join(" and ", distinct)
        : distinct.get(0) + " and " + (distinct.size() - 1) + " more files";
  }
}
