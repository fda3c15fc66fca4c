package dev.consort.wire.protocol;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.StringPreparation;
import com.ongres.scram.common.util.TlsServerEndpoint;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.types.Utf8;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks by SCRAM-SHA-256 which of two tokens a client knows. Neither crosses the network. */
public final class Passwords {
  private static final ScramMechanism SCRAM = ScramMechanism.SCRAM_SHA_256;
  private static final String BOUND = ScramMechanism.SCRAM_SHA_256_PLUS.getName();
  private static final String BOUND_HEADER = "p=tls-server-end-point,,";
  private static final int ITERATIONS = 4096;
  private static final int RANDOM_BYTES = 18;
  private static final int ACCEPTED = 0;
  private static final int OFFER = 10;
  private static final int CHALLENGE = 11;
  private static final int SIGNATURE = 12;
  private static final Pattern FIRST =
      Pattern.compile("((?:n|y|p=[^,]+),,)(n=[^,]*,r=([!-~&&[^,]]+)(?:,.*)?)");
  private static final Pattern FINAL =
      Pattern.compile("(c=([^,]+),r=([^,]+).*),p=([A-Za-z0-9+/]{43}=)");

  private final SecureRandom random = new SecureRandom();
  private final byte[] salt = randomBytes();
  private final Verifier full;
  private final Verifier readOnly;

  /** The client proves itself before it says which token it has, so both have one salt. */
  public Passwords(String fullToken, String readOnlyToken) {
    full = new Verifier(fullToken, salt);
    readOnly = new Verifier(readOnlyToken, salt);
  }

  /** Gives whether the client may write, or fails if it has neither token. */
  public boolean admit(Greeting client) {
    ServerOutput output = client.output();
    Optional<byte[]> channel = client.certificate().flatMap(Passwords::endPoint);
    output.authentication(
        OFFER, (channel.isPresent() ? BOUND + "\0" : "") + SCRAM.getName() + "\0\0");
    ClientMessage opening = answer(client);
    String mechanism = opening.string();
    Matcher first = parse(FIRST, opening.value());
    byte[] binding = binding(mechanism, first.group(1), channel);

    String nonce = first.group(3) + encode(randomBytes());
    String challenge = "r=" + nonce + ",s=" + encode(salt) + ",i=" + ITERATIONS;
    output.authentication(CHALLENGE, challenge);
    Matcher last = parse(FINAL, answer(client).body());
    if (!last.group(2).equals(encode(binding)) || !last.group(3).equals(nonce)) {
      throw SqlState.NOT_AUTHORIZED.saying("the SCRAM answer belongs to another connection");
    }

    String signed = first.group(2) + "," + challenge + "," + last.group(1);
    byte[] proof = Base64.getDecoder().decode(last.group(4));
    boolean isFull = full.accepts(proof, signed);
    if (!readOnly.accepts(proof, signed) && !isFull) {
      throw SqlState.WRONG_PASSWORD
          .saying("password authentication failed")
          .withHint("the password is one of the server's tokens");
    }
    output.authentication(SIGNATURE, "v=" + encode((isFull ? full : readOnly).sign(signed)));
    output.authentication(ACCEPTED, "");
    return isFull;
  }

  /** What the client must repeat. A `y` says that it would have bound the channel if offered. */
  private static byte[] binding(String mechanism, String header, Optional<byte[]> channel) {
    var binding = new ByteArrayOutputStream();
    binding.writeBytes(header.getBytes(StandardCharsets.UTF_8));
    if (mechanism.equals(BOUND) && header.equals(BOUND_HEADER) && channel.isPresent()) {
      binding.writeBytes(channel.get());
    } else if (!mechanism.equals(SCRAM.getName())
        || !(header.startsWith("n") || (header.startsWith("y") && channel.isEmpty()))) {
      throw SqlState.NOT_AUTHORIZED.saying("the client chose a mechanism that was not offered");
    }
    return binding.toByteArray();
  }

  private static Optional<byte[]> endPoint(X509Certificate certificate) {
    try {
      return Optional.of(TlsServerEndpoint.getChannelBindingHash(certificate));
    } catch (GeneralSecurityException namesNoHash) {
      return Optional.empty();
    }
  }

  private static ClientMessage answer(Greeting client) {
    client.output().flush();
    ClientMessage message = client.input().next(Greeting.LARGEST);
    if (message.type() != 'p') {
      throw SqlState.PROTOCOL_VIOLATION.saying("expected a SCRAM message");
    }
    return message;
  }

  private static Matcher parse(Pattern form, @Nullable ByteBuffer message) {
    Matcher parts = form.matcher(message == null ? "" : Utf8.decode(message));
    if (!parts.matches()) {
      throw SqlState.PROTOCOL_VIOLATION.saying("malformed SCRAM message");
    }
    return parts;
  }

  private byte[] randomBytes() {
    byte[] bytes = new byte[RANDOM_BYTES];
    random.nextBytes(bytes);
    return bytes;
  }

  private static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static final class Verifier {
    private final byte[] storedKey;
    private final byte[] serverKey;

    /** Tokens are ASCII, which SASL's preparation leaves as it is. */
    Verifier(String token, byte[] salt) {
      byte[] salted =
          ScramFunctions.saltedPassword(
              SCRAM, StringPreparation.NO_PREPARATION, token.toCharArray(), salt, ITERATIONS);
      storedKey = ScramFunctions.storedKey(SCRAM, ScramFunctions.clientKey(SCRAM, salted));
      serverKey = ScramFunctions.serverKey(SCRAM, salted);
    }

    boolean accepts(byte[] proof, String signed) {
      return ScramFunctions.verifyClientProof(SCRAM, proof, storedKey, signed);
    }

    byte[] sign(String signed) {
      return ScramFunctions.serverSignature(SCRAM, serverKey, signed);
    }
  }
}
