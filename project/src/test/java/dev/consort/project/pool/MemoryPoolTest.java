package dev.consort.project.pool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

class MemoryPoolTest extends PoolCases {
  @Override
  String database() {
    return "memory";
  }

  @Override
  void damage() throws IOException {
    try (Stream<Path> files = Files.list(shop.folder.resolve(".consort/memory/pool"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".rows")).toList()) {
        Files.writeString(file, "torn");
      }
    }
  }
}
