package dev.consort.server.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.Digests;
import dev.consort.server.http.Idempotency;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A sender's name for one message. It commits with that message, along with the answer given. */
final class IdempotencyKey {
  private record Earlier(boolean isSameMessage, String answer) {}

  private final String key;
  private final byte[] digest;

  IdempotencyKey(String key, byte[] xml, @Nullable String split) {
    this.key = key;
    MessageDigest content = Digests.sha256();
    content.update((split == null ? "" : split + "\0").getBytes(UTF_8));
    digest = content.digest(xml);
  }

  /** The answer that this message had before, if it is a retry. */
  Optional<Receipt> earlierReceipt(Sql sql) throws SQLException {
    Optional<Earlier> earlier =
        sql.first(
            row -> new Earlier(row.getBoolean(1), row.getString(2)),
            "SELECT digest = ?, answer FROM receipt WHERE key = ?",
            digest,
            key);
    if (earlier.isPresent() && !earlier.get().isSameMessage()) {
      throw Idempotency.reused();
    }
    return earlier.map(found -> new Receipt(found.answer(), true));
  }

  /** Stores the answer, and forgets all but the latest {@code kept} keys. */
  void remember(Sql sql, Receipt receipt, int kept) throws SQLException {
    long number =
        sql.number(
            "INSERT INTO receipt(key, digest, answer) VALUES (?, ?, ?) RETURNING number",
            key,
            digest,
            receipt.json());
    sql.update("DELETE FROM receipt WHERE number <= ?", number - kept);
  }
}
