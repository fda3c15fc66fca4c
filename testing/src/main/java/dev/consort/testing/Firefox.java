package dev.consort.testing;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import java.nio.file.Path;
import java.util.Map;

/**
 * The installed Firefox, headless. Playwright drives it by WebDriver BiDi, so it needs no patch.
 */
public final class Firefox {
  private static final Map<String, Object> OFFLINE =
      Map.of("network.dns.disabled", true, "network.proxy.type", 0);

  private Firefox() {}

  /** Where it is not installed the calling test is skipped, or fails if {@code CI} is true. */
  public static Browser start(Playwright playwright) {
    Path program = Programs.require("apt-get install firefox-esr", "firefox-esr", "firefox");
    return playwright
        .firefox()
        .launch(
            new BrowserType.LaunchOptions()
                .setChannel("moz-firefox")
                .setExecutablePath(program)
                .setFirefoxUserPrefs(OFFLINE));
  }
}
