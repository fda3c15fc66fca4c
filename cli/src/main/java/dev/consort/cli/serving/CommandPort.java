package dev.consort.cli.serving;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.consort.algebra.errors.Problem;
import dev.consort.project.Project;
import dev.consort.server.http.Tokens;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Makes this process the project's one server, and runs the command lines that others forward. */
public final class CommandPort implements AutoCloseable {
  private static final int MOST_SESSIONS = 64;
  private static final int PATIENCE_SECONDS = 10;
  private static final int LOCK_ATTEMPTS = 10;

  private final Project project;
  private final FileChannel lock;
  private final ServerSocket listener;
  private final ServerAddress address;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Semaphore places = new Semaphore(MOST_SESSIONS);
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

  /** Claims the project. Commands find it only after {@link #open}. */
  public CommandPort(Project project) throws IOException, InterruptedException {
    this.project = project;
    lock = claim(project.folder());
    listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    address = new ServerAddress(listener.getLocalPort(), Tokens.fresh(), Tokens.fresh());
  }

  public void open() throws IOException {
    address.save(project.folder());
    threads.execute(this::accept);
  }

  /** Gives the commands under way a while to end, and then cuts off their callers. */
  @Override
  public void close() throws IOException {
    try (lock) {
      listener.close();
      if (!places.tryAcquire(MOST_SESSIONS, PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        for (Socket socket : sockets) {
          socket.close();
        }
        places.acquire(MOST_SESSIONS);
      }
      threads.shutdown();
      Files.deleteIfExists(ServerAddress.file(project.folder()));
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
  }

  private static FileChannel claim(Path folder) throws IOException, InterruptedException {
    Path file = ServerAddress.lockFile(folder);
    Files.createDirectories(file.getParent());
    FileChannel channel = FileChannel.open(file, CREATE, WRITE);
    // A command holds the lock for an instant, to see whether a server does.
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
      try {
        if (channel.tryLock() != null) {
          Files.deleteIfExists(ServerAddress.file(folder));
          return channel;
        }
      } catch (OverlappingFileLockException heldByThisProcess) {
        // It counts as another server's.
      }
      Thread.sleep(50);
    }
    channel.close();
    throw Problem.of(Problem.Category.BUSY, "this project already has a server").exception();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket socket = listener.accept();
        places.acquireUninterruptibly();
        sockets.add(socket);
        threads.execute(() -> serve(socket));
      } catch (IOException closedOrReset) {
        // The loop's condition tells which.
      }
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      Wire wire = Wire.on(socket);
      if (wire.hears(address.knock()) && !listener.isClosed()) {
        wire.say(address.answer());
        ForwardedCommand.run(wire, project, threads);
      }
    } catch (IOException | InterruptedException callerGone) {
      // There is nobody to tell.
    } finally {
      sockets.remove(socket);
      places.release();
    }
  }
}
