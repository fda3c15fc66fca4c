package dev.consort.cli.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Has the project's server run a command line. It loads little, so as to start quickly. */
public final class Forwarding {
  /** In place of an exit code: nothing has been done, and the command is the caller's to run. */
  public static final int NOT_SERVED = -1;

  private final Terminal terminal;
  private final Wire wire;
  private final Map<String, InputStream> inputs = new HashMap<>();
  private final byte[] buffer = new byte[1 << 16];

  private Forwarding(Terminal terminal, Wire wire) {
    this.terminal = terminal;
    this.wire = wire;
  }

  /** Gives the command's exit code, or {@link #NOT_SERVED}. A server declines another's folder. */
  public static int run(Terminal terminal, Path folder, String[] arguments) {
    ServerAddress address = ServerAddress.find(folder);
    if (address == null) {
      return NOT_SERVED;
    }
    boolean hasBegun = false;
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), address.port()));
      Wire wire = Wire.on(socket);
      wire.say(address.knock());
      if (!wire.hears(address.answer())) {
        return NOT_SERVED;
      }
      hasBegun = true;
      return new Forwarding(terminal, wire).converse(arguments);
    } catch (IOException failure) {
      if (!hasBegun) {
        return NOT_SERVED;
      }
      Problem lost =
          Problem.of(Problem.Category.DATABASE, "the server stopped before this command had ended")
              .withHelp("`consort log` shows whether it was committed");
      throw new ConsortException(List.of(lost), failure);
    }
  }

  private int converse(String[] arguments) throws IOException {
    List<String> surroundings = new ArrayList<>();
    surroundings.add(terminal.directory().toAbsolutePath().toString());
    surroundings.add(Boolean.toString(terminal.realScreens().out()));
    surroundings.add(Boolean.toString(terminal.realScreens().err()));
    for (Map.Entry<String, String> variable : terminal.environment().entrySet()) {
      surroundings.add(variable.getKey());
      surroundings.add(variable.getValue());
    }
    wire.writeTexts(surroundings);
    wire.writeTexts(List.of(arguments));
    while (true) {
      int kind = wire.in().readByte();
      byte[] bytes = wire.readBytes();
      switch (kind) {
        case Wire.OUT -> terminal.bytes().write(bytes);
        case Wire.ERR -> terminal.err().append(new String(bytes, UTF_8)).flush();
        case Wire.READ -> read(new String(bytes, UTF_8));
        default -> {
          return Integer.parseInt(new String(bytes, UTF_8));
        }
      }
    }
  }

  private void read(String path) throws IOException {
    int length;
    try {
      InputStream input = path.isEmpty() ? terminal.in() : inputs.get(path);
      if (input == null) {
        input = Files.newInputStream(Path.of(path));
        inputs.put(path, input);
      }
      length = input.read(buffer);
      if (length < 0 && inputs.remove(path) != null) {
        input.close();
      }
    } catch (IOException failure) {
      byte[] cause = String.valueOf(failure.getMessage()).getBytes(UTF_8);
      wire.writeFrame(Wire.UNREADABLE, cause, cause.length);
      return;
    }
    wire.writeFrame(Wire.DATA, buffer, Math.max(0, length));
  }
}
