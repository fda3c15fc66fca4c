package dev.consort.benchmarks.broker;

import dev.consort.broker.Broker;
import dev.consort.broker.BrokerOptions;
import dev.consort.broker.Outcome;
import dev.consort.broker.SubscriptionException;
import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageLimits;
import dev.consort.broker.message.MessageParser;
import java.io.ByteArrayInputStream;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** Messages, and a way to draw one more subscription for them. */
record Workload(String name, List<byte[]> messages, Function<Random, String> subscription) {
  static final int DAYS = 20_000;

  private static final MessageParser PARSER = new MessageParser(MessageLimits.DEFAULT);

  /** So many distinct subscriptions, the same on every run. */
  List<String> subscriptions(int count) {
    Random random = new Random(1);
    return Stream.generate(() -> subscription.apply(random)).distinct().limit(count).toList();
  }

  static Broker broker(BrokerOptions options, List<String> queries) throws SubscriptionException {
    Broker broker = new Broker(options.sharedEngineOnly());
    for (int i = 0; i < queries.size(); i++) {
      broker.subscribe(Integer.toString(i), queries.get(i));
    }
    return broker;
  }

  static Message parse(byte[] xml) throws MessageException {
    return PARSER.parse(new ByteArrayInputStream(xml));
  }

  /** Takes every message from bytes to serialised results, on this thread. */
  Tally match(Broker broker) throws MessageException {
    Tally tally = new Tally();
    for (byte[] xml : messages) {
      Outcome outcome = broker.match(parse(xml));
      if (!outcome.failures().isEmpty()) {
        throw new IllegalStateException(outcome.failures().get(0).toString());
      }
      outcome.deliveries().forEach(each -> tally.add(each.subscription(), each.result()));
    }
    return tally;
  }

  /** The same, but that one subscription in ten is drawn from another source. */
  Workload withATenth(String kind, Function<Random, String> other) {
    return new Workload(
        name + ", a tenth " + kind,
        messages,
        random -> (random.nextInt(10) == 0 ? other : subscription).apply(random));
  }

  /**
   * A condition that a date lies in a range of up to a week, somewhere in the years 1970 to 2024.
   */
  static String dateRange(String path, Random random) {
    LocalDate first = LocalDate.ofEpochDay(random.nextInt(DAYS));
    return "xs:date(%1$s) >= xs:date('%2$s') and xs:date(%1$s) < xs:date('%3$s')"
        .formatted(path, first, first.plusDays(1L + random.nextInt(7)));
  }

  Workload firstMessages(int count) {
    return new Workload(name, messages.subList(0, Math.min(count, messages.size())), subscription);
  }

  double averageKilobytes() {
    return messages.stream().mapToInt(xml -> xml.length).average().orElseThrow() / 1000;
  }
}
