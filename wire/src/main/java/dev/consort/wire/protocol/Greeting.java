package dev.consort.wire.protocol;

import dev.consort.wire.errors.SqlState;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** How a connection begins: perhaps with TLS, and then with a wish for a session or to cancel. */
public final class Greeting {
  /** The most bytes in a message before the password has been checked. */
  static final int LARGEST = 10_000;

  private static final int VERSION_3 = 3 << 16;
  private static final int CANCEL = 80877102;
  private static final int TLS = 80877103;
  private static final int GSS = 80877104;

  private final Socket socket;
  private final ClientMessage request;
  private final int code;
  private final ClientInput input;
  private final ServerOutput output;
  private final boolean lacksTls;

  /** Reads up to the client's request. */
  public Greeting(Socket plain, @Nullable SSLContext tls) throws IOException {
    Socket used = plain;
    Set<Integer> offers = new HashSet<>(Set.of(TLS, GSS));
    ClientMessage next = read(used);
    int asked = next.int32();
    while (offers.remove(asked)) {
      plain.getOutputStream().write(asked == TLS && tls != null ? 'S' : 'N');
      if (asked == TLS && tls != null) {
        used = tls.getSocketFactory().createSocket(plain, null, true);
        offers.clear();
      }
      next = read(used);
      asked = next.int32();
    }
    socket = used;
    request = next;
    code = asked;
    lacksTls = tls != null && !(used instanceof SSLSocket);
    input = new ClientInput(used.getInputStream());
    output = new ServerOutput(used.getOutputStream());
  }

  public ClientInput input() {
    return input;
  }

  public ServerOutput output() {
    return output;
  }

  /** The session's number and then its secret, if the client has come to cancel a statement. */
  public Optional<ClientMessage> cancelKey() {
    return code == CANCEL ? Optional.of(request) : Optional.empty();
  }

  /** The user, the database and the settings that the client asks for. */
  public Map<String, String> parameters() {
    if (code >> 16 != VERSION_3 >> 16) {
      throw SqlState.NOT_SUPPORTED.saying("this server speaks version 3 of the protocol");
    } else if (lacksTls) {
      throw SqlState.NOT_AUTHORIZED
          .saying("this server takes only connections with TLS")
          .withHint("connect with sslmode=verify-full or sslmode=require");
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String name = request.string(); !name.isEmpty(); name = request.string()) {
      parameters.put(name, request.string());
    }
    List<String> extensions =
        parameters.keySet().stream().filter(name -> name.startsWith("_pq_.")).toList();
    extensions.forEach(parameters::remove);
    if (code != VERSION_3 || !extensions.isEmpty()) {
      output.negotiate(VERSION_3, extensions);
    }
    return parameters;
  }

  /** The certificate that the client was shown, if there is TLS. */
  Optional<java.security.cert.X509Certificate> certificate() {
    return socket instanceof SSLSocket secure
        ? Optional.of(
            (java.security.cert.X509Certificate) secure.getSession().getLocalCertificates()[0])
        : Optional.empty();
  }

  /** Nothing is read ahead, so no byte from before TLS can pass for one that came through it. */
  private static ClientMessage read(Socket socket) throws IOException {
    return new ClientMessage(
        ' ', ClientInput.body(new DataInputStream(socket.getInputStream()), LARGEST));
  }
}
