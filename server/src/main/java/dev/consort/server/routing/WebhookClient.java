package dev.consort.server.routing;

import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Posts one result to one listed host. No thread waits for the answer. */
final class WebhookClient {
  private static final int LONGEST_ANSWER_BYTES = 64 << 10;

  private final List<String> hosts;
  private final Duration timeout;
  private @Nullable HttpClient client;

  WebhookClient(List<String> hosts, Duration timeout) {
    this.hosts = hosts;
    this.timeout = timeout;
  }

  /** Gives what went wrong, or nothing if the receiver took the result. */
  CompletableFuture<Optional<String>> post(Webhook webhook, QueuedResult result) {
    if (!webhook.isListedIn(hosts)) {
      return CompletableFuture.completedFuture(Optional.of(webhook.unlisted().message()));
    }
    // The status decides, whatever becomes of the body after it.
    var status = new AtomicInteger();
    CompletableFuture<?> exchange =
        client()
            .sendAsync(
                webhook.request(result),
                answer -> {
                  status.set(answer.statusCode());
                  return new IgnoredBody();
                });
    return exchange
        .copy()
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .handle(
            (answer, failure) -> {
              exchange.cancel(true);
              return status.get() == 0 ? Optional.of(describe(failure)) : judge(status.get());
            });
  }

  /** Made late, since loading the trusted certificates would slow every server's start. */
  private synchronized HttpClient client() {
    if (client == null) {
      client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .followRedirects(HttpClient.Redirect.NEVER)
              .connectTimeout(timeout)
              .build();
    }
    return client;
  }

  private static Optional<String> judge(int status) {
    return switch (status / 100) {
      case 2 -> Optional.empty();
      case 3 -> Optional.of("the receiver answered " + status + ", and redirects are not followed");
      default -> Optional.of("the receiver answered " + status);
    };
  }

  /** In our own words, as an exception's may quote the URL or the receiver. */
  private String describe(@Nullable Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof TimeoutException || cause instanceof HttpTimeoutException) {
        return "the receiver did not answer within " + timeout.toMillis() + " ms";
      } else if (cause instanceof ConnectException) {
        return "the receiver cannot be reached";
      } else if (cause instanceof SSLException) {
        return "TLS failed; the receiver's certificate may not be trusted";
      }
    }
    return "the connection ended without a valid answer";
  }

  /** Reads a short body, so that the connection can be used again, and hangs up on a long one. */
  private static final class IgnoredBody implements HttpResponse.BodySubscriber<Boolean> {
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private Flow.@Nullable Subscription source;
    private long bytes;

    @Override
    public CompletionStage<Boolean> getBody() {
      return ended;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      source = subscription;
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
      bytes += buffers.stream().mapToLong(ByteBuffer::remaining).sum();
      if (bytes > LONGEST_ANSWER_BYTES && source != null) {
        source.cancel();
        ended.complete(true);
      }
    }

    @Override
    public void onError(Throwable failure) {
      ended.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      ended.complete(true);
    }
  }
}
