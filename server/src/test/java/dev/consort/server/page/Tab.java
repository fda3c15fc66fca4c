package dev.consort.server.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.consort.server.Served;
import dev.consort.testing.Chromium;
import java.util.ArrayList;
import java.util.List;

/**
 * The page in a browser. Closing fails if it logged an error, or asked another origin for anything.
 */
final class Tab implements AutoCloseable {
  static final int PATIENCE_MILLIS = 60_000;

  final Page page;

  /** A test that causes an error takes it out again. */
  final List<String> errors = new ArrayList<>();

  private final String address;
  private final List<String> requests = new ArrayList<>();

  Tab(Chromium chromium, Served served, String fragment) {
    address = served.server().address().toString();
    page = chromium.browser().newPage();
    page.setDefaultTimeout(PATIENCE_MILLIS);
    page.onPageError(errors::add);
    page.onConsoleMessage(message -> errors.add(message.text()));
    page.onRequest(request -> requests.add(request.url()));
    visit(fragment);
  }

  void visit(String fragment) {
    page.navigate(address + fragment);
  }

  Locator button(String name) {
    return page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name));
  }

  Locator link(String name) {
    return page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(name));
  }

  Locator card(String name) {
    return page.getByRole(AriaRole.REGION, new Page.GetByRoleOptions().setName(name));
  }

  Locator rows() {
    return page.locator("[role=grid] tbody tr");
  }

  Locator focused() {
    return page.locator(":focus");
  }

  void press(String... keys) {
    List.of(keys).forEach(page.keyboard()::press);
  }

  @Override
  public void close() {
    page.close();
    assertThat(errors).isEmpty();
    assertThat(requests).allMatch(url -> url.startsWith(address));
    assertThat(requests).noneMatch(url -> url.contains(Served.TOKENS.full()));
  }
}
