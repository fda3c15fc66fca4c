/**
 * The progressive join over files, pipes and downloads; start at {@link
 * dev.consort.join.files.FileJoin}. It uses its parent package and the {@code formats} module.
 */
@NullMarked
package dev.consort.join.files;

import org.jspecify.annotations.NullMarked;
