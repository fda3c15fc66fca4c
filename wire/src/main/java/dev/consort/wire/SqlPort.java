package dev.consort.wire;

import dev.consort.algebra.errors.Problem;
import dev.consort.project.Project;
import dev.consort.wire.catalogs.SystemCatalogs;
import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.protocol.ClientMessage;
import dev.consort.wire.protocol.Greeting;
import dev.consort.wire.session.ClientSession;
import dev.consort.wire.session.ServedProject;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Serves an open project to PostgreSQL's clients, each on a thread, until it is closed. */
public final class SqlPort implements AutoCloseable {
  private static final int MOST_SESSIONS = 100;

  /** Room beyond the sessions, for those who are giving a password or have come to cancel. */
  private static final int MOST_CONNECTIONS = 3 * MOST_SESSIONS;

  private static final int GREETING_SECONDS = 30;
  private static final int LAST_ANSWERS_SECONDS = 30;
  private static final int RETRY_MILLIS = 100;

  private record Running(ClientSession session, int secret) {}

  private final SqlPortOptions options;
  private final ServedProject served;
  private final ServerSocket listener;
  private final SecureRandom random = new SecureRandom();
  private final AtomicInteger processes = new AtomicInteger();
  private final Semaphore seats = new Semaphore(MOST_SESSIONS);
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Map<Integer, Running> sessions = new ConcurrentHashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(work -> new Thread(work, "sql"));
  private final ScheduledExecutorService clock =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "sql-greetings"));
  private final Thread acceptor = new Thread(this::accept, "sql-port");

  /** The project must have been taken for writing, as a server takes it. */
  public SqlPort(Project project, SqlPortOptions options) {
    this.options = options;
    this.served = new ServedProject(project, new SystemCatalogs(), options.failures());
    try {
      InetAddress address = InetAddress.getByName(options.address());
      listener = new ServerSocket(options.port(), MOST_CONNECTIONS, address);
    } catch (IOException failure) {
      String where = options.address() + ":" + options.port();
      throw Problem.of(
              Problem.Category.SETTINGS, "cannot listen on " + where + ": " + failure.getMessage())
          .withHelp("choose another port with `--sql-port`, or any free one with `--sql-port 0`")
          .exception();
    }
    acceptor.start();
  }

  public int port() {
    return listener.getLocalPort();
  }

  /**
   * Stops the statements that run, and undoes open transactions. A commit under way is answered.
   */
  @Override
  public void close() {
    closeQuietly(listener);
    try {
      acceptor.join();
      threads.shutdown();
      sockets.forEach(socket -> closeQuietly(socket::shutdownInput));
      sessions.values().forEach(running -> running.session().cancel());
      if (!threads.awaitTermination(LAST_ANSWERS_SECONDS, TimeUnit.SECONDS)) {
        sockets.forEach(SqlPort::closeQuietly);
      }
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
    clock.shutdownNow();
    served.catalogs().close();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket socket = listener.accept();
        if (sockets.size() < MOST_CONNECTIONS) {
          sockets.add(socket);
          threads.execute(() -> serve(socket));
        } else {
          socket.close();
        }
      } catch (IOException closedOrOutOfFiles) {
        if (!listener.isClosed()) {
          java.util.concurrent.locks.LockSupport.parkNanos(
              TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS));
        }
      }
    }
  }

  private void serve(Socket socket) {
    Future<?> deadline =
        clock.schedule(() -> closeQuietly(socket), GREETING_SECONDS, TimeUnit.SECONDS);
    try (socket) {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      Greeting client = new Greeting(socket, options.tls());
      client.cancelKey().ifPresentOrElse(this::cancel, () -> converse(client, deadline));
    } catch (IOException | UncheckedIOException | SqlFailure gone) {
      // The client has left, or speaks another protocol.
    } catch (RuntimeException failure) {
      options.failures().accept(failure);
    } finally {
      deadline.cancel(false);
      sockets.remove(socket);
    }
  }

  private void converse(Greeting client, Future<?> deadline) {
    try {
      Map<String, String> startup = client.parameters();
      boolean mayWrite = options.passwords().admit(client);
      deadline.cancel(false);
      if (!seats.tryAcquire()) {
        throw SqlState.TOO_MANY_CONNECTIONS.saying(
            "the server already has " + MOST_SESSIONS + " sessions");
      }
      int process = processes.incrementAndGet();
      try (var session = new ClientSession(served, client, startup, process, mayWrite)) {
        var running = new Running(session, random.nextInt());
        sessions.put(process, running);
        client.output().cancelKey(process, running.secret());
        session.run();
      } finally {
        sessions.remove(process);
        seats.release();
      }
    } catch (SqlFailure refusal) {
      client.output().fatal(refusal);
    } catch (UncheckedIOException ended) {
      if (listener.isClosed()) {
        client.output().fatal(SqlState.SHUTDOWN.saying("the server is stopping"));
      }
    }
  }

  private void cancel(ClientMessage key) {
    Running running = sessions.get(key.int32());
    if (running != null && running.secret() == key.int32()) {
      running.session().cancel();
    }
  }

  private static void closeQuietly(Closeable connection) {
    try {
      connection.close();
    } catch (IOException alreadyGone) {
      // It is of no use either way.
    }
  }
}
