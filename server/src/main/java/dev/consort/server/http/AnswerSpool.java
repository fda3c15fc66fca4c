package dev.consort.server.http;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.consort.algebra.errors.Problem;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.ee10.servlet.HttpOutput;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Takes a handler's answer at once, a long one into a temporary file, and sends it at the client's
 * pace afterwards. So a slow client holds no snapshot, no turn to read and no thread.
 */
public final class AnswerSpool extends OutputStream {
  private static final String ATTRIBUTE = "consort.answer";

  /** This much fits a socket's buffers, so writing it waits for nobody. */
  private static final int MOST_IN_MEMORY = 64 << 10;

  /** While this much waits for other clients, a long answer is refused. */
  private static final long MOST_ON_DISK = 4L << 30;

  private final AtomicLong allOnDisk;
  private final ByteArrayOutputStream start = new ByteArrayOutputStream();
  private @Nullable FileChannel file;
  private long onDisk;

  /** The count is of the bytes in the files of all answers. */
  AnswerSpool(Context context, AtomicLong allOnDisk) {
    this.allOnDisk = allOnDisk;
    context.attribute(ATTRIBUTE, this);
  }

  /** Where a handler that needs a token writes its answer. */
  public static OutputStream of(Context context) {
    return Objects.requireNonNull(context.attribute(ATTRIBUTE));
  }

  /** Gives a whole answer. */
  static void answer(Context context, byte[] body) {
    AnswerSpool spool = context.attribute(ATTRIBUTE);
    if (spool == null) {
      context.result(body);
    } else {
      spool.write(body, 0, body.length);
    }
  }

  @Override
  public void write(int oneByte) {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    if (file == null && start.size() + length <= MOST_IN_MEMORY) {
      start.write(bytes, offset, length);
      return;
    }
    try {
      if (file == null) {
        if (allOnDisk.get() > MOST_ON_DISK) {
          throw Refusal.overloaded("too many long answers wait for their clients");
        }
        file =
            FileChannel.open(Files.createTempFile("consort", ".out"), READ, WRITE, DELETE_ON_CLOSE);
        append(file, ByteBuffer.wrap(start.toByteArray()));
      }
      append(file, ByteBuffer.wrap(bytes, offset, length));
    } catch (IOException failure) {
      String message = "the answer does not fit the temporary folder: " + failure.getMessage();
      throw new Refusal(503, Problem.of(Problem.Category.LIMIT, message));
    }
  }

  /** Begins to send what was written. The result completes when that is over, however it ends. */
  CompletableFuture<?> send(Context context) throws IOException {
    FileChannel whole = file;
    if (whole == null) {
      if (start.size() > 0) {
        context.result(start.toByteArray());
      }
      return CompletableFuture.completedFuture(true);
    }
    whole.position(0);
    context.res().setContentLengthLong(onDisk);
    var out = (HttpOutput) context.res().getOutputStream();
    var over = new CompletableFuture<Boolean>();
    context.future(
        () -> {
          out.sendContent(whole, Callback.from(() -> over.complete(true)));
          return over;
        });
    return over;
  }

  /** Leaves any later answer, which is an error's, to the context itself. */
  void detachFrom(Context context) {
    context.attribute(ATTRIBUTE, null);
  }

  void discard() {
    allOnDisk.addAndGet(-onDisk);
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException alreadyDeleted) {
      // Nothing in it is needed.
    }
  }

  private void append(FileChannel spilled, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      int written = spilled.write(bytes);
      onDisk += written;
      allOnDisk.addAndGet(written);
    }
  }
}
