package dev.consort.wire.session;

import dev.consort.project.Project;
import dev.consort.wire.catalogs.SystemCatalogs;
import java.util.function.Consumer;

/**
 * What all sessions share.
 *
 * @param failures is told of what goes wrong that no client is to blame for
 */
public record ServedProject(
    Project project, SystemCatalogs catalogs, Consumer<Throwable> failures) {}
