package dev.consort.server.routing;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.broker.Broker;
import dev.consort.broker.Delivery;
import dev.consort.broker.Outcome;
import dev.consort.broker.message.Message;
import dev.consort.broker.values.OutputMethod;
import dev.consort.server.http.Refusal;
import dev.consort.server.routing.Subscriptions.Stored;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the broker and the store in step, and puts each message's results into the queues.
 *
 * <pre>
 *   message ─ match ─► one commit: its number, its results, its key ─► acknowledgement
 *                                  └─► queues ─► {@link Couriers}, {@link Streams}
 * </pre>
 *
 * Messages are matched side by side, and ordered by their commits. A change to the subscriptions
 * waits for those under way, so a message meets exactly the ones that stand when it commits.
 */
final class Router implements AutoCloseable {
  /** A feed's results and failures are all held until they commit. */
  private static final int MOST_RESULTS_AT_ONCE = 1_000_000;

  private final List<String> hosts;
  private final RoutingLimits limits;
  private final RoutingCounts counts;
  private final RoutingStore store;
  private final Couriers couriers;
  private final Streams streams;
  private final Broker broker = Language.emptyBroker();
  private final MessageNumbers numbers = new MessageNumbers();
  private final Set<String> withWebhooks = new HashSet<>();
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  /** Loads the subscriptions, and resumes what was not delivered. */
  Router(StoreFile file, List<String> hosts, RoutingLimits limits, RoutingCounts counts) {
    this.hosts = hosts;
    this.limits = limits;
    this.counts = counts;
    store = new RoutingStore(file);
    couriers = new Couriers(store, new WebhookClient(hosts, limits.timeout()), limits, counts);
    streams = new Streams(store);
    try {
      forEach(this::activate);
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  /** Adds or replaces a subscription, and says whether it is new. */
  boolean put(String id, String query, @Nullable Webhook webhook) {
    if (webhook != null && !webhook.isListedIn(hosts)) {
      throw webhook.unlisted().exception();
    }
    Language.compile(query);
    return holding(
        lock.writeLock(),
        () -> {
          boolean isNew = find(id).isEmpty();
          if (isNew && broker.size() >= limits.subscriptions()) {
            String message = "the limit of " + limits.subscriptions() + " subscriptions is reached";
            throw new Refusal(409, Problem.of(Category.LIMIT, message));
          }
          activate(store.write(sql -> Subscriptions.put(sql, id, query, webhook)));
          return isNew;
        });
  }

  /** Removes a subscription and its queue. False if there was none. */
  boolean delete(String id) {
    return holding(
        lock.writeLock(),
        () -> {
          boolean existed = store.write(sql -> Subscriptions.delete(sql, id));
          broker.unsubscribe(id);
          withWebhooks.remove(id);
          couriers.retryNow(id);
          streams.end(id);
          return existed;
        });
  }

  /** Queues the results of all the messages or of none, and returns once they are durable. */
  Receipt publish(List<Message> messages, boolean isFeed, @Nullable IdempotencyKey key) {
    Optional<Receipt> earlier = store.read(sql -> replay(sql, key));
    return earlier.orElseGet(() -> holding(lock.readLock(), () -> route(messages, isFeed, key)));
  }

  Optional<Stored> find(String id) {
    return store.read(sql -> Subscriptions.find(sql, id));
  }

  /** Visits the subscriptions in order of id, holding nothing up meanwhile. */
  void forEach(Consumer<Stored> visitor) {
    List<Stored> page = store.read(sql -> Subscriptions.after(sql, ""));
    while (!page.isEmpty()) {
      page.forEach(visitor);
      String last = page.get(page.size() - 1).id();
      page = store.read(sql -> Subscriptions.after(sql, last));
    }
  }

  int size() {
    return broker.size();
  }

  long total(Subscriptions.Total figure) {
    return store.read(figure::read);
  }

  /** Why the last request to this subscription's webhook failed, if it did. */
  Optional<String> trouble(String id) {
    return couriers.trouble(id);
  }

  Streams streams() {
    return streams;
  }

  @Override
  public void close() {
    couriers.close();
    store.close();
  }

  private void activate(Stored subscription) {
    Language.subscribe(broker, subscription.id(), subscription.query());
    if (subscription.webhook() == null) {
      withWebhooks.remove(subscription.id());
    } else {
      withWebhooks.add(subscription.id());
      couriers.retryNow(subscription.id());
    }
  }

  private Receipt route(List<Message> messages, boolean isFeed, @Nullable IdempotencyKey key) {
    List<Outcome> outcomes = match(messages);
    Receipt receipt = store.write(sql -> enqueue(sql, outcomes, isFeed, key));
    if (!receipt.isReplay()) {
      outcomes.forEach(this::announce);
    }
    return receipt;
  }

  private List<Outcome> match(List<Message> messages) {
    List<Outcome> outcomes = new ArrayList<>();
    long characters = 0;
    long entries = 0;
    for (Message message : messages) {
      Cancellation.current().check();
      Outcome outcome = broker.match(message);
      outcomes.add(outcome);
      characters += outcome.deliveries().stream().mapToLong(Delivery::length).sum();
      entries += outcome.deliveries().size() + (long) outcome.failures().size();
      if (characters > limits.fanOutCharacters() || entries > MOST_RESULTS_AT_ONCE) {
        String most =
            entries > MOST_RESULTS_AT_ONCE
                ? "" + MOST_RESULTS_AT_ONCE
                : limits.fanOutCharacters() + " characters";
        throw new Refusal(
            413, Problem.of(Category.LIMIT, "the message's results add up to more than " + most));
      }
    }
    return outcomes;
  }

  private Receipt enqueue(
      Sql sql, List<Outcome> outcomes, boolean isFeed, @Nullable IdempotencyKey key)
      throws SQLException {
    // A retry may have come while its original was still being matched.
    Optional<Receipt> earlier = replay(sql, key);
    if (earlier.isPresent()) {
      return earlier.get();
    }
    long last = 0;
    for (Outcome outcome : outcomes) {
      last = numbers.next(sql);
      enqueue(sql, last, outcome);
    }
    long first = last - outcomes.size() + 1;
    if (outcomes.stream().anyMatch(outcome -> !outcome.deliveries().isEmpty())) {
      QueueRoom.makeInAll(sql, first, limits.allQueues());
    }
    Receipt receipt = Receipt.of(first, outcomes, isFeed);
    if (key != null) {
      key.remember(sql, receipt, limits.idempotencyKeys());
    }
    return receipt;
  }

  private void enqueue(Sql sql, long number, Outcome outcome) throws SQLException {
    for (Delivery delivery : outcome.deliveries()) {
      boolean isJson = delivery.method() == OutputMethod.JSON;
      Queues.append(
          sql, delivery.subscription(), number, delivery.result(), isJson, limits.queue());
    }
    for (Outcome.Failure failure : outcome.failures()) {
      Queues.noteFailure(
          sql, failure.subscription(), "message " + number + ": " + Language.describe(failure));
    }
  }

  private void announce(Outcome outcome) {
    counts.messages().increment();
    counts.results().add(outcome.deliveries().size());
    counts.failures().add(outcome.failures().size());
    for (Delivery delivery : outcome.deliveries()) {
      streams.wake(delivery.subscription());
      if (withWebhooks.contains(delivery.subscription())) {
        couriers.wake(delivery.subscription());
      }
    }
  }

  private static Optional<Receipt> replay(Sql sql, @Nullable IdempotencyKey key)
      throws SQLException {
    return key == null ? Optional.empty() : key.earlierReceipt(sql);
  }

  private static <T> T holding(Lock held, Supplier<T> work) {
    held.lock();
    try {
      return work.get();
    } finally {
      held.unlock();
    }
  }
}
