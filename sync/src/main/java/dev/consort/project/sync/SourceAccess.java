package dev.consort.project.sync;

import java.nio.file.Path;

/** How one attempt of a command reaches the sources: its files, its URLs and its tables. */
public record SourceAccess(Path folder, Downloads downloads, TableReading tables) {}
