package dev.consort.algebra.program;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What compiling a project's files gives.
 *
 * @param facts the rows of each source node that is {@link SourceFeed.Written}
 */
public record Compilation(Program program, Map<String, List<List<@Nullable Object>>> facts) {}
