package dev.consort.testing;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The installed Chromium, headless. Its shell is preferred, which shows pages with the same engine
 * but builds no window around each. Its users depend on Playwright themselves.
 */
public record Chromium(Playwright playwright, Browser browser) implements AutoCloseable {
  private static final List<String> OFFLINE =
      List.of(
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync",
          "--disable-quic",
          "--no-proxy-server",
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");

  /** Where it is not installed the calling test is skipped, or fails if {@code CI} is true. */
  public static Chromium start() {
    Path program =
        Programs.require(
            "apt-get install chromium-headless-shell",
            "chromium-headless-shell",
            "chromium",
            "chromium-browser");
    Playwright playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    try {
      var options = new BrowserType.LaunchOptions().setExecutablePath(program).setArgs(OFFLINE);
      return new Chromium(playwright, playwright.chromium().launch(options));
    } catch (RuntimeException failure) {
      playwright.close();
      throw failure;
    }
  }

  @Override
  public void close() {
    browser.close();
    playwright.close();
  }
}
