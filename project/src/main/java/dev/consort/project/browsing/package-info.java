/**
 * Looking around one version: pages of rows, what each relation is made from, and how it was
 * written. It reads through the catalog's transaction, and changes nothing.
 */
@NullMarked
package dev.consort.project.browsing;

import org.jspecify.annotations.NullMarked;
