package dev.consort.engine.memory;

import dev.consort.algebra.errors.Problem;
import dev.consort.engine.Engine;
import dev.consort.engine.EngineProvider;
import dev.consort.engine.Engines;

/** Opens {@code database = "memory"}. */
public final class MemoryProvider implements EngineProvider {
  @Override
  public String scheme() {
    return Engines.MEMORY;
  }

  @Override
  public Engine open(Engines.Address address) {
    if (!address.database().equals(scheme())) {
      throw Problem.of(Problem.Category.SETTINGS, "the database in memory takes no options")
          .withHelp("write `database = \"memory\"`; `CONSORT_JAVA_OPTS=-Xmx8g` sets its memory")
          .exception();
    }
    return new MemoryEngine(Engines.memoryFolder(address.folder()).toAbsolutePath().normalize());
  }
}
