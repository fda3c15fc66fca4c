package dev.consort.broker;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Matches messages on several threads, and hands on their outcomes in the order of submission. Only
 * so many messages are in flight at once, so submitting waits for the receiver. One thread submits.
 */
public final class MessageFlow implements AutoCloseable {
  private static final int MESSAGES_PER_THREAD = 8;

  /** A long queue of small messages lets each thread run on, in place of waking for every one. */
  private static final int MOST_SMALL_MESSAGES = 512;

  private static final int MOST_DELIVERIES_IN_FLIGHT = 1 << 20;
  private static final long MOST_CHARACTERS_IN_FLIGHT = 4 << 20;

  /** Told of each message in turn, on a thread of the flow's own. */
  public interface Receiver {
    void matched(String message, Outcome outcome) throws IOException;

    void rejected(String message, MessageException error) throws IOException;

    /** Called when no message is in flight, which is the time to flush. */
    default void caughtUp() throws IOException {}
  }

  /** Reads one message, on whichever thread will match it. */
  public interface Reader {
    Message read() throws MessageException;
  }

  private interface Report {
    void send() throws IOException;
  }

  private record InFlight(Future<?> received, long characters) {}

  private final Broker broker;
  private final Receiver receiver;
  private final int fewMessages;
  private final ExecutorService matchers;
  private final ExecutorService sender = Executors.newSingleThreadExecutor();
  private final Deque<InFlight> inFlight = new ArrayDeque<>();
  private final AtomicInteger unsent = new AtomicInteger();
  private long charactersInFlight;

  public MessageFlow(Broker broker, int threads, Receiver receiver) {
    this.broker = broker;
    this.receiver = receiver;
    this.fewMessages = threads * MESSAGES_PER_THREAD;
    this.matchers = Executors.newFixedThreadPool(threads);
  }

  /** Submits a message that is yet to be read. An exception is the receiver's, from earlier. */
  public void submit(String name, Reader reader) throws IOException {
    submit(name, reader, 0, fewMessages);
  }

  /** Submits a message that is already in memory. */
  public void submit(String name, Message message) throws IOException {
    int fitting = Math.min(MOST_SMALL_MESSAGES, MOST_DELIVERIES_IN_FLIGHT / (broker.size() + 1));
    submit(name, () -> message, message.characters(), Math.max(fewMessages, fitting));
  }

  /** Submits the failure to read a message, to be reported in its turn. */
  public void reject(String name, MessageException error) throws IOException {
    submit(
        name,
        () -> {
          throw error;
        });
  }

  private void submit(String name, Reader reader, long characters, int mostInFlight)
      throws IOException {
    unsent.incrementAndGet();
    Future<Report> report = matchers.submit(() -> match(name, reader));
    Future<?> received =
        sender.submit(
            () -> {
              await(report).send();
              if (unsent.decrementAndGet() == 0) {
                receiver.caughtUp();
              }
              return true;
            });
    inFlight.add(new InFlight(received, characters));
    charactersInFlight += characters;
    if (inFlight.size() > mostInFlight || charactersInFlight > MOST_CHARACTERS_IN_FLIGHT) {
      // One wait for the older half, which the receiver takes in order.
      List<InFlight> older = List.copyOf(inFlight).subList(0, (inFlight.size() + 1) / 2);
      await(older.get(older.size() - 1).received());
      for (int i = 0; i < older.size() || charactersInFlight > MOST_CHARACTERS_IN_FLIGHT; i++) {
        awaitOldest();
      }
    }
  }

  private Report match(String name, Reader reader) {
    try {
      Outcome outcome = broker.match(reader.read());
      return () -> receiver.matched(name, outcome);
    } catch (MessageException error) {
      return () -> receiver.rejected(name, error);
    }
  }

  /** Waits until the receiver has had every message. */
  @Override
  public void close() throws IOException {
    try {
      while (!inFlight.isEmpty()) {
        awaitOldest();
      }
    } finally {
      matchers.shutdownNow();
      sender.shutdownNow();
    }
  }

  private void awaitOldest() throws IOException {
    InFlight oldest = inFlight.remove();
    charactersInFlight -= oldest.characters();
    await(oldest.received());
  }

  private static <T> T await(Future<T> future) throws IOException {
    try {
      return future.get();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while matching messages");
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof IOException error) {
        throw error;
      }
      if (failed.getCause() instanceof Error error) {
        throw error;
      }
      throw failed.getCause() instanceof RuntimeException error
          ? error
          : new IllegalStateException(failed);
    }
  }
}
