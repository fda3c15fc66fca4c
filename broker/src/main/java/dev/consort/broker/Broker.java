package dev.consort.broker;

import dev.consort.broker.index.Hits;
import dev.consort.broker.index.SubscriptionIndex;
import dev.consort.broker.message.Message;
import dev.consort.broker.paths.PathAutomaton;
import dev.consort.broker.paths.PathStreams;
import dev.consort.broker.saxon.SaxonEngine;
import dev.consort.broker.saxon.SaxonQuery;
import dev.consort.broker.syntax.ParsedQuery;
import dev.consort.broker.syntax.QueryException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Matches messages against subscriptions. Any thread may do either at any time: a message meets the
 * subscriptions that stand when its matching begins.
 *
 * <p>One pass of the automaton over a message gives the nodes of every path. Their values are
 * looked up in the index of constants, which wakes the few subscriptions whose conditions are met.
 * Only those run their plans, which join the same streams of nodes.
 *
 * <pre>{@code
 * Broker broker = new Broker(BrokerOptions.DEFAULT);
 * broker.subscribe("floods", "//info[event = 'Flood']/headline");
 * Outcome outcome = broker.match(new MessageParser(MessageLimits.DEFAULT).parse(input));
 * }</pre>
 */
public final class Broker {
  private final BrokerOptions options;
  private final PathAutomaton automaton = new PathAutomaton();
  private final SubscriptionIndex index = new SubscriptionIndex();
  private final Plans plans;
  private final Map<String, Subscription> subscriptions = new LinkedHashMap<>();
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private final Queue<PathStreams> idleStreams = new ConcurrentLinkedQueue<>();
  private long added;
  private @Nullable SaxonEngine saxon;

  public Broker(BrokerOptions options) {
    this.options = options;
    this.plans = new Plans(automaton, options);
  }

  /**
   * Adds a subscription after all others, in place of any with this id. If the query is refused,
   * nothing changes.
   */
  public void subscribe(String id, String query) throws SubscriptionException {
    if (query.length() > ParsedQuery.LONGEST) {
      throw new SubscriptionException(
          "the query is longer than the limit of " + ParsedQuery.LONGEST + " characters", 0, 0);
    }
    try {
      ParsedQuery parsed = ParsedQuery.parse(query);
      put(() -> new Subscription.Shared(id, added++, plans.acquire(parsed.body()), parsed, index));
    } catch (QueryException beyond) {
      if (!options.saxon()) {
        throw new SubscriptionException(beyond.refusal(), beyond.line(), beyond.column());
      }
      SaxonQuery compiled = compileWithSaxon(query, beyond);
      String construct =
          beyond.isUnsupported() ? beyond.subject() : "other syntax (" + beyond.subject() + ")";
      put(() -> new Subscription.BySaxon(id, added++, compiled, construct));
    }
  }

  /** Removes a subscription. False if there was none with this id. */
  public boolean unsubscribe(String id) {
    return locked(lock.writeLock(), () -> remove(id));
  }

  /** The number of subscriptions. */
  public int size() {
    return locked(lock.readLock(), subscriptions::size);
  }

  /** The ids of the subscriptions, in order. */
  public List<String> subscriptions() {
    return locked(lock.readLock(), () -> List.copyOf(subscriptions.keySet()));
  }

  /** How a subscription is answered, if there is one with this id. */
  public Optional<SubscriptionPlan> explain(String id) {
    return locked(
        lock.readLock(),
        () ->
            Optional.ofNullable(subscriptions.get(id))
                .map(
                    found ->
                        found instanceof Subscription.Shared shared
                            ? shared.explain(plans)
                            : new SubscriptionPlan.BySaxon(
                                ((Subscription.BySaxon) found).construct)));
  }

  /** The number of states in the automaton: one for each distinct path and each of its prefixes. */
  public int pathStates() {
    return locked(lock.readLock(), automaton::size);
  }

  /** Runs every subscription on a message. One that fails does not disturb the others. */
  public Outcome match(Message message) {
    PathStreams streams =
        Objects.requireNonNullElseGet(idleStreams.poll(), () -> new PathStreams(automaton));
    // Plans never change, so only the lookup has to wait for, or hold up, a change.
    Hits hits =
        locked(
            lock.readLock(),
            () -> {
              streams.fill(message);
              return index.lookUp(message, streams);
            });
    Outcome outcome = new MessageMatching(message, streams, hits, options, this::saxon).run();
    idleStreams.add(streams);
    return outcome;
  }

  private SaxonQuery compileWithSaxon(String query, QueryException beyond)
      throws SubscriptionException {
    try {
      return saxon().compile(query);
    } catch (SaxonEngine.InvalidQueryException invalid) {
      // Where both found a mistake, ours has the exact column.
      throw beyond.isUnsupported()
          ? new SubscriptionException(String.valueOf(invalid.getMessage()), invalid.line, 0)
          : new SubscriptionException(beyond.subject(), beyond.line(), beyond.column());
    }
  }

  private synchronized SaxonEngine saxon() {
    if (saxon == null) {
      saxon = new SaxonEngine();
    }
    return saxon;
  }

  private void put(Supplier<Subscription> maker) {
    locked(
        lock.writeLock(),
        () -> {
          Subscription subscription = maker.get();
          remove(subscription.id);
          index.add(subscription);
          return subscriptions.put(subscription.id, subscription) == null;
        });
  }

  private boolean remove(String id) {
    Subscription old = subscriptions.remove(id);
    if (old != null) {
      index.remove(old);
    }
    if (old instanceof Subscription.Shared shared) {
      plans.release(shared.entry);
    }
    return old != null;
  }

  private static <T> T locked(Lock held, Supplier<T> work) {
    held.lock();
    try {
      return work.get();
    } finally {
      held.unlock();
    }
  }
}
