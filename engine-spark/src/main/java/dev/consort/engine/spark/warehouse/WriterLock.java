package dev.consort.engine.spark.warehouse;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/**
 * Refuses a second writer before it does any work. No version depends on it: of two writers that
 * both believed they held it, only one could replace the manifest.
 */
interface WriterLock extends Closeable {
  static WriterLock take(Warehouse warehouse, String schema) throws IOException {
    var location = new org.apache.hadoop.fs.Path(warehouse.at("writer.lock"));
    Optional<WriterLock> lock =
        warehouse.files() instanceof LocalFiles local
            ? SystemLock.take(local.pathToFile(location).toPath())
            : Lease.take(warehouse, location.toString(), Lease.TERM);
    return lock.orElseThrow(() -> busy(schema));
  }

  static ConsortException busy(String schema) {
    return Problem.of(
            Problem.Category.BUSY, "another writer is changing the schema `" + schema + "`")
        .withHelp("try again when it has finished")
        .exception();
  }
}
