/** A project as it lies on disk: its settings and its program files. It opens no database. */
@NullMarked
package dev.consort.project.folder;

import org.jspecify.annotations.NullMarked;
