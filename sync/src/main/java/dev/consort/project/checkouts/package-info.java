/**
 * Keeps one checkout of a project from undoing what another has synced to the same database. Start
 * at {@link dev.consort.project.checkouts.CheckoutGuard}. It uses the catalog and the compiler.
 */
@NullMarked
package dev.consort.project.checkouts;

import org.jspecify.annotations.NullMarked;
