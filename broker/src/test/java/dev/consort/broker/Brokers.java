package dev.consort.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageLimits;
import dev.consort.broker.message.MessageParser;
import java.io.ByteArrayInputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Short ways to run a broker in a test. */
final class Brokers {
  /** With these options, any answer is the shared engine's own. */
  static final BrokerOptions SHARED = BrokerOptions.DEFAULT.sharedEngineOnly();

  static final MessageParser PARSER = new MessageParser(MessageLimits.DEFAULT);

  private Brokers() {}

  static Message parse(String xml) throws MessageException {
    return parse(xml.getBytes(UTF_8));
  }

  static Message parse(byte[] xml) throws MessageException {
    return PARSER.parse(new ByteArrayInputStream(xml));
  }

  /** A broker whose subscriptions are named by their places in the list. */
  static Broker of(BrokerOptions options, List<String> queries) {
    Broker broker = new Broker(options);
    for (int i = 0; i < queries.size(); i++) {
      try {
        broker.subscribe(String.valueOf(i), queries.get(i));
      } catch (SubscriptionException refused) {
        throw new AssertionError(refused.reason() + " in " + queries.get(i), refused);
      }
    }
    return broker;
  }

  /** Each subscription's answer, in the oracle's form. */
  static List<String> answers(Broker broker, Message message) {
    Map<String, String> answers = new LinkedHashMap<>();
    broker.subscriptions().forEach(id -> answers.put(id, Oracle.NOTHING));
    Outcome outcome = broker.match(message);
    outcome.deliveries().forEach(each -> answers.put(each.subscription(), each.result()));
    outcome
        .failures()
        .forEach(each -> answers.put(each.subscription(), Oracle.ERROR + each.code()));
    return List.copyOf(answers.values());
  }

  static String answer(BrokerOptions options, String query, String xml) throws MessageException {
    return answers(of(options, List.of(query)), parse(xml)).get(0);
  }
}
