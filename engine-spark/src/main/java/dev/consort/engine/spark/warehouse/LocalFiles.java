package dev.consort.engine.spark.warehouse;

import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Local files with the permissions that the umask gives. Hadoop's own start a {@code chmod} process
 * for every file and folder, and lay a checksum beside each.
 */
public final class LocalFiles extends RawLocalFileSystem {
  /** The settings that make Hadoop use it. */
  public static final Map<String, String> SETTINGS =
      Map.of("fs.file.impl", LocalFiles.class.getName(), "fs.file.impl.disable.cache", "true");

  @Override
  public String getScheme() {
    return "file";
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
