package dev.consort.broker;

import dev.consort.broker.index.Hits;
import dev.consort.broker.index.Watch;
import dev.consort.broker.message.Message;
import dev.consort.broker.paths.PathStreams;
import dev.consort.broker.plan.Optimization;
import dev.consort.broker.plan.PlanFrame;
import dev.consort.broker.plan.QueryPlan;
import dev.consort.broker.saxon.SaxonEngine;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.DynamicException;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.Serializer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs, on one message, the subscriptions that the index could not rule out. */
final class MessageMatching {
  private final Message message;
  private final Hits hits;
  private final BrokerOptions options;
  private final Supplier<SaxonEngine> saxon;
  private final PlanFrame frame;
  private final Serializer serializer;
  private SaxonEngine.@Nullable Input saxonInput;

  /** Never read: it keeps the compiler from dropping the reads of {@link #prefetch}. */
  long fetched;

  MessageMatching(
      Message message,
      PathStreams streams,
      Hits hits,
      BrokerOptions options,
      Supplier<SaxonEngine> saxon) {
    this.message = message;
    this.hits = hits;
    this.options = options;
    this.saxon = saxon;
    this.frame = new PlanFrame(message, streams, options.dtd().holdsFor(message), options.steps());
    boolean share = options.optimizations().contains(Optimization.SHARED_OPERATORS);
    this.serializer = new Serializer(message, options.resultCharacters(), share);
  }

  Outcome run() {
    List<Delivery> deliveries = new ArrayList<>();
    List<Outcome.Failure> failures = new ArrayList<>();
    List<Watch> candidates = hits.candidates();
    prefetch(candidates);
    for (Watch candidate : candidates) {
      String id = ((Subscription) candidate).id;
      try {
        List<String> result =
            candidate instanceof Subscription.Shared shared
                ? run(shared)
                : run((Subscription.BySaxon) candidate);
        if (result != null) {
          deliveries.add(new Delivery(id, ((Subscription) candidate).method, result));
        }
      } catch (DynamicException error) {
        failures.add(new Outcome.Failure(id, error.code(), error.reason()));
      } catch (StackOverflowError tooDeep) {
        // Variables can nest constructed elements far deeper than the query's own text does.
        failures.add(new Outcome.Failure(id, "XPDY0130", "the result nests too deep"));
      }
    }
    return new Outcome(deliveries, failures);
  }

  /** Among many subscriptions each one's constants miss the cache. Here those misses overlap. */
  private void prefetch(List<Watch> candidates) {
    for (Watch candidate : candidates) {
      if (candidate instanceof Subscription.Shared shared) {
        for (int i = 0; i < shared.constants.size(); i++) {
          fetched += shared.constants.get(i) instanceof Atomic.Text text ? text.text().length() : 0;
        }
      }
    }
  }

  private @Nullable List<String> run(Subscription.Shared subscription) {
    frame.begin(
        subscription.constants,
        (number, holders) -> hits.meetingNodes(subscription.condition(number), holders, frame));
    List<Item> result = subscription.entry.plan.evaluate(frame);
    if (!QueryPlan.isDelivered(result)) {
      return null;
    }
    return options.results() ? serializer.serialize(result, subscription.method, frame) : List.of();
  }

  private @Nullable List<String> run(Subscription.BySaxon subscription) {
    if (saxonInput == null) {
      saxonInput = saxon.get().input(message);
    }
    String result = subscription.query.run(saxonInput, frame.now());
    if (result == null) {
      return null;
    }
    if (options.results() && result.length() > options.resultCharacters()) {
      throw Serializer.resultPastLimit(options.resultCharacters());
    }
    return options.results() ? List.of(result) : List.of();
  }
}
