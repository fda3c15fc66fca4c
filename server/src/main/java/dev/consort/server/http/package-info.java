/**
 * What every group of endpoints shares: routes, the guard, errors, event streams, metrics and the
 * OpenAPI document. It knows no group.
 */
@NullMarked
package dev.consort.server.http;

import org.jspecify.annotations.NullMarked;
