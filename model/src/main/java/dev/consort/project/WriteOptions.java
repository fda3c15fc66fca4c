package dev.consort.project;

import dev.consort.algebra.plan.Strategy;
import dev.consort.planner.edits.Searching;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to write.
 *
 * @param drop the kept sources whose rows a sync is to discard
 * @param progress is told what the write is turning to, as in "loading edge"
 * @param searching how edited definitions are rewritten
 * @param rename the new names of kept sources whose rows a sync is to carry over, by their old ones
 * @param overwrite whether a sync is to replace a program that another checkout has synced
 * @param author who the log, and any decision, is to say made the write
 * @param now where a write that reads the sources is to set the clock, or null for the present
 */
public record WriteOptions(
    Strategy strategy,
    Set<String> drop,
    Consumer<String> progress,
    Searching searching,
    Map<String, String> rename,
    boolean overwrite,
    String author,
    @Nullable Instant now) {
  public static final WriteOptions DEFAULT = of(Strategy.AUTO);

  public WriteOptions(
      Strategy strategy, Set<String> drop, Consumer<String> progress, Searching searching) {
    this(strategy, drop, progress, searching, Map.of(), false, Authorship.local(), null);
  }

  public static WriteOptions of(Strategy strategy) {
    return new WriteOptions(strategy, Set.of(), activity -> {}, Searching.DEFAULT);
  }

  public WriteOptions dropping(Collection<String> sources) {
    return new WriteOptions(
        strategy, Set.copyOf(sources), progress, searching, rename, overwrite, author, now);
  }

  public WriteOptions renaming(Map<String, String> sources) {
    return new WriteOptions(
        strategy, drop, progress, searching, Map.copyOf(sources), overwrite, author, now);
  }

  public WriteOptions overwriting(boolean insists) {
    return new WriteOptions(strategy, drop, progress, searching, rename, insists, author, now);
  }

  public WriteOptions reportingTo(Consumer<String> listener) {
    return new WriteOptions(strategy, drop, listener, searching, rename, overwrite, author, now);
  }

  public WriteOptions searchingBy(Searching way) {
    return new WriteOptions(strategy, drop, progress, way, rename, overwrite, author, now);
  }

  public WriteOptions by(String name) {
    return new WriteOptions(
        strategy, drop, progress, searching, rename, overwrite, Authorship.checked(name), now);
  }

  public WriteOptions at(Instant time) {
    return new WriteOptions(strategy, drop, progress, searching, rename, overwrite, author, time);
  }
}
