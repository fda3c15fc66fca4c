package dev.consort.cli.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Caller;
import dev.consort.cli.terminal.Terminal;
import dev.consort.project.Project;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;

/** Runs one forwarded command line in its caller's surroundings. */
final class ForwardedCommand implements Caller {
  private final Wire incoming;
  private final Wire outgoing;
  private final Spool spool;
  private final BlockingQueue<CompletableFuture<byte[]>> replies = new LinkedBlockingQueue<>();
  private final Cancellation cancellation = new Cancellation();
  private volatile boolean hasLeft;

  private ForwardedCommand(Wire wire, Spool spool) {
    this.incoming = wire;
    this.spool = spool;
    this.outgoing =
        new Wire(wire.socket(), wire.in(), new DataOutputStream(new BufferedOutputStream(spool)));
  }

  static void run(Wire wire, Project project, Executor threads)
      throws IOException, InterruptedException {
    List<String> surroundings = wire.readTexts();
    String[] arguments = wire.readTexts().toArray(String[]::new);
    try (Spool spool = new Spool()) {
      ForwardedCommand command = new ForwardedCommand(wire, spool);
      var running =
          CompletableFuture.runAsync(
              () -> command.execute(project, surroundings, arguments), threads);
      threads.execute(command::listen);
      try {
        spool.drainTo(wire.socket().getOutputStream());
      } finally {
        command.leave();
        running.join();
      }
    }
  }

  @Override
  public InputStream open(Path path) {
    return new CallersFile(path.toString());
  }

  private void execute(Project project, List<String> surroundings, String[] arguments) {
    try (var unused = cancellation.bind()) {
      int exit = Main.runServed(project, terminal(surroundings), arguments);
      send(Wire.EXIT, Integer.toString(exit));
    } catch (IOException callerGone) {
      leave();
    } finally {
      spool.end();
    }
  }

  private void leave() {
    hasLeft = true;
    cancellation.abandon();
  }

  private Terminal terminal(List<String> surroundings) {
    Map<String, String> environment = new HashMap<>();
    for (int i = 3; i < surroundings.size(); i += 2) {
      environment.put(surroundings.get(i), surroundings.get(i + 1));
    }
    return new Terminal(
            new CallersFile(""),
            new Frames(Wire.OUT),
            new Frames(Wire.ERR),
            Path.of(surroundings.get(0)),
            environment,
            new Terminal.Streams(
                Boolean.parseBoolean(surroundings.get(1)),
                Boolean.parseBoolean(surroundings.get(2))))
        .calledBy(this);
  }

  private void listen() {
    try {
      while (true) {
        int kind = incoming.in().readByte();
        byte[] bytes = incoming.readBytes();
        replies.add(
            kind == Wire.DATA
                ? CompletableFuture.completedFuture(bytes)
                : CompletableFuture.failedFuture(new IOException(new String(bytes, UTF_8))));
      }
    } catch (IOException gone) {
      leave();
      // Never the end of the input, or half of it would be applied.
      replies.add(CompletableFuture.failedFuture(gone));
    }
  }

  private void send(int kind, String text) throws IOException {
    send(kind, text.getBytes(UTF_8));
  }

  private synchronized void send(int kind, byte[] bytes) throws IOException {
    if (hasLeft) {
      throw new IOException("broken pipe");
    }
    outgoing.writeFrame(kind, bytes, bytes.length);
  }

  private final class Frames extends OutputStream {
    private final int kind;

    Frames(int kind) {
      this.kind = kind;
    }

    @Override
    public void write(int oneByte) throws IOException {
      send(kind, new byte[] {(byte) oneByte});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      send(kind, Arrays.copyOfRange(bytes, offset, offset + length));
    }
  }

  /** The caller reads only when asked, so a command that needs no input leaves it unread. */
  private final class CallersFile extends InputStream {
    private final String path;
    private ByteArrayInputStream received = new ByteArrayInputStream(new byte[0]);
    private boolean isAtEnd;

    CallersFile(String path) {
      this.path = path;
    }

    @Override
    public int read() throws IOException {
      return filled().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return length == 0 ? 0 : filled().read(bytes, offset, length);
    }

    private ByteArrayInputStream filled() throws IOException {
      if (received.available() == 0 && !isAtEnd) {
        send(Wire.READ, path);
        try {
          received = new ByteArrayInputStream(replies.take().join());
        } catch (CompletionException | InterruptedException failure) {
          throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
        }
        isAtEnd = received.available() == 0;
      }
      return received;
    }
  }
}
