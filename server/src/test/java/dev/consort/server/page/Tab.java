package dev.consort.server.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.WaitForSelectorState;
import dev.consort.server.Served;
import java.util.ArrayList;
import java.util.List;

/**
 * The page in a browser. Closing fails if it logged an error, or asked another origin for anything.
 */
final class Tab implements AutoCloseable {
  static final int PATIENCE_MILLIS = Integer.getInteger("patience", 60_000);

  final Page page;

  private final String address;
  private final List<String> errors = new ArrayList<>();
  private final List<String> requests = new ArrayList<>();
  private final List<String> tolerated = new ArrayList<>();

  Tab(BrowserContext context, Served served) {
    address = served.server().address().toString();
    page = context.newPage();
    page.setDefaultTimeout(PATIENCE_MILLIS);
    page.onPageError(errors::add);
    page.onConsoleMessage(message -> errors.add(message.text()));
    page.onRequest(request -> requests.add(request.url()));
  }

  /** As someone does who is sent a link, and then opens the address that the server printed. */
  Tab signedInAt(String view) {
    visit("#/" + view);
    page.getByLabel("Token").waitFor();
    page.evaluate("token => { location.hash = 'token=' + token }", Served.TOKENS.full());
    page.locator("main h1").waitFor();
    return this;
  }

  void visit(String fragment) {
    page.navigate(address + fragment);
  }

  /** The browser logs each request that fails. A test that causes one names it here. */
  void tolerate(String error) {
    tolerated.add(error);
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

  Locator main() {
    return page.locator("main");
  }

  Locator dialog() {
    return page.locator("dialog");
  }

  Locator toast() {
    return page.locator(".toast");
  }

  Locator focused() {
    return page.locator(":focus");
  }

  void press(String... keys) {
    List.of(keys).forEach(page.keyboard()::press);
  }

  /** Sends the open dialog's form, and waits until it has closed. */
  void confirm() {
    dialog().locator(".primary").click();
    dialog().waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.DETACHED));
  }

  /** Presses a decision's button, and agrees to what goes with it. */
  void decide(String name) {
    button(name).click();
    confirm();
  }

  Download download(String what, String format) {
    button("Export " + what).click();
    return page.waitForDownload(button("Download " + format)::click);
  }

  @Override
  public void close() {
    page.context().close();
    errors.removeIf(error -> tolerated.stream().anyMatch(error::contains));
    assertThat(errors).isEmpty();
    assertThat(requests).allMatch(url -> url.replaceFirst("^blob:", "").startsWith(address));
    assertThat(requests).noneMatch(url -> url.contains(Served.TOKENS.full()));
  }
}
