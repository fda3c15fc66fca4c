package dev.consort.server.routing;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.server.http.Refusal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.Optional;

/** A sender's name for one message. It commits with that message, along with the answer given. */
final class IdempotencyKey {
  private static final int LONGEST = 255;

  private record Earlier(boolean isSameMessage, String answer) {}

  private final String key;
  private final byte[] digest;

  IdempotencyKey(String key, byte[] message) {
    if (key.isBlank() || key.length() > LONGEST) {
      throw Refusal.badRequest("an Idempotency-Key must have 1 to " + LONGEST + " characters");
    }
    this.key = key;
    try {
      digest = MessageDigest.getInstance("SHA-256").digest(message);
    } catch (NoSuchAlgorithmException everyJavaHasIt) {
      throw new AssertionError(everyJavaHasIt);
    }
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
      throw new Refusal(
          422,
          Problem.of(Category.INPUT, "this Idempotency-Key was used for another message")
              .withHelp("give each message a key of its own"));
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
