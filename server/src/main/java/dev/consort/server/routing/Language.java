package dev.consort.server.routing;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.broker.Broker;
import dev.consort.broker.BrokerOptions;
import dev.consort.broker.Outcome;
import dev.consort.broker.SubscriptionException;
import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageLimits;
import dev.consort.broker.message.MessageParser;

/** Queries and messages as they may come over HTTP: in the shared engine, within tight limits. */
final class Language {
  private static final int LONGEST_QUERY = 1 << 16;
  private static final long LONGEST_TEXT = 16 << 20;
  private static final long MOST_STEPS = 50_000_000;
  private static final int CHARACTERS_PER_STEP = 16;

  private static final BrokerOptions OPTIONS =
      BrokerOptions.DEFAULT.sharedEngineOnly().withLimits(MOST_STEPS, LONGEST_TEXT);
  static final MessageParser PARSER =
      new MessageParser(MessageLimits.DEFAULT.withCharacters(LONGEST_TEXT));

  private Language() {}

  static Broker emptyBroker() {
    return new Broker(OPTIONS);
  }

  /** A broker with this one subscription. */
  static Broker compile(String query) {
    Broker broker = emptyBroker();
    subscribe(broker, "query", query);
    return broker;
  }

  /** Any reader may ask this, so the work before the first counted step has a bound too. */
  static Outcome tryOut(String query, String xml) {
    Broker broker = compile(query);
    Message message = parse(xml);
    long stepsPerPath = 0;
    for (int node = 0; node < message.size(); node++) {
      stepsPerPath += 1 + message.valueLength(node) / CHARACTERS_PER_STEP;
    }
    if (stepsPerPath * broker.pathStates() > MOST_STEPS) {
      throw Problem.of(Category.LIMIT, "the message is too large to try with so many paths")
          .withHelp("try a part of it")
          .exception();
    }
    return broker.match(message);
  }

  static void subscribe(Broker broker, String id, String query) {
    if (query.length() > LONGEST_QUERY) {
      String message = "the query is longer than the limit of " + LONGEST_QUERY + " characters";
      throw Problem.of(Category.LIMIT, message).at(Place.of(id)).exception();
    }
    try {
      broker.subscribe(id, query);
    } catch (SubscriptionException refused) {
      throw Problem.of(Category.SYNTAX, refused.reason())
          .at(new Place(id, refused.line(), refused.column(), 1))
          .exception();
    }
  }

  private static Message parse(String xml) {
    try {
      return PARSER.parse(xml);
    } catch (MessageException malformed) {
      throw problem(malformed).exception();
    }
  }

  static String describe(Outcome.Failure failure) {
    return failure.reason() + " (" + failure.code() + ")";
  }

  static Problem problem(MessageException malformed) {
    return Problem.of(Category.INPUT, malformed.reason())
        .at(new Place("message", malformed.line(), malformed.column(), 1));
  }
}
