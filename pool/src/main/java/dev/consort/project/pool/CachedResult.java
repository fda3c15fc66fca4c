package dev.consort.project.pool;

import java.util.List;

/**
 * One entry of the pool, as users see it.
 *
 * @param id as in a {@link Stage}
 * @param millis what computing it took
 * @param behind how many changes it will take in when it is next used
 * @param query the text that it was first computed for
 */
public record CachedResult(
    String id,
    String kind,
    List<String> relations,
    long rows,
    long bytes,
    long millis,
    long uses,
    long behind,
    String query) {}
