/**
 * {@code consort serve}, and how the other commands go through it. They do so on a loopback port of
 * their own, apart from HTTP, since a command line can read and write any file of the server's
 * user.
 */
@NullMarked
package dev.consort.cli.serving;

import org.jspecify.annotations.NullMarked;
