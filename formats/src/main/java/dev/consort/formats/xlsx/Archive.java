package dev.consort.formats.xlsx;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.input.ChecksumInputStream;

/** The zip file under a workbook: its parts, and the links by which they name each other. */
final class Archive {
  /** The type is a URI, of which only the last segment is the same in every edition of xlsx. */
  record Link(String id, String type, String part) {
    boolean is(String kind) {
      return type.endsWith("/" + kind);
    }
  }

  private final ZipFile zip;
  private final Map<String, ZipArchiveEntry> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** All is in memory, so there is nothing to close. */
  Archive(byte[] zipped) throws IOException {
    zip = ZipFile.builder().setByteArray(zipped).get();
    for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
      entries.put("/" + entry.getName(), entry);
    }
  }

  boolean has(String name) {
    return entries.containsKey(name);
  }

  /** Opens a part whose content is kept in memory, and so must be of a limited size. */
  WorkbookPart openSmall(String name) throws IOException {
    if (entry(name).getSize() > Workbook.MAX_BYTES) {
      throw new Workbook.TooLarge();
    }
    return open(name);
  }

  /** Reading to the part's end checks its checksum. */
  WorkbookPart open(String name) throws IOException {
    ZipArchiveEntry entry = entry(name);
    if (entry.getMethod() != ZipEntry.DEFLATED && entry.getMethod() != ZipEntry.STORED) {
      throw new IOException(name + " is compressed in a way that xlsx does not allow");
    }
    InputStream checked =
        ChecksumInputStream.builder()
            .setInputStream(zip.getInputStream(entry))
            .setChecksum(new CRC32())
            .setExpectedChecksumValue(entry.getCrc())
            .setCountThreshold(entry.getSize())
            .get();
    return new WorkbookPart(name, checked);
  }

  /** The links from a part, or from the whole for {@code /}. */
  List<Link> links(String from) throws IOException {
    int name = from.lastIndexOf('/') + 1;
    WorkbookPart part =
        openSmall(from.substring(0, name) + "_rels/" + from.substring(name) + ".rels");
    List<Link> links = new ArrayList<>();
    while (part.find("Relationship", 0)) {
      if (part.attribute("TargetMode", "Internal").equals("Internal")) {
        String target = part.required("Target").replace('\\', '/').replace(" ", "%20");
        links.add(
            new Link(
                part.required("Id"),
                part.required("Type"),
                String.valueOf(URI.create(from).resolve(target).getPath())));
      }
    }
    return links;
  }

  private ZipArchiveEntry entry(String name) throws IOException {
    ZipArchiveEntry entry = entries.get(name);
    if (entry == null) {
      throw new IOException("it has no " + name);
    }
    return entry;
  }
}
