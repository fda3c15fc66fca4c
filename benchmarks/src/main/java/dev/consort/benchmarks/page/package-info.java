/** How long the web page takes to answer a user, in a browser. */
@NullMarked
package dev.consort.benchmarks.page;

import org.jspecify.annotations.NullMarked;
