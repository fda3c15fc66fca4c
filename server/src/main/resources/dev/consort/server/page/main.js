// Starts the page: signs in, shows the view that the address names, and keeps it up to date.

import { isPassing } from "./data/api.js";
import { follow } from "./data/live.js";
import { loadProject, project } from "./data/project.js";
import { loadStatus, watchStatus } from "./data/status.js";
import { hasToken, takeTokenFromAddress } from "./data/token.js";
import { closeDialogs } from "./parts/dialog.js";
import { element } from "./parts/dom.js";
import { notices, pastFailure } from "./parts/notices.js";
import { released } from "./parts/pointer.js";
import { currentRoute } from "./parts/route.js";
import { sidebar } from "./parts/sidebar.js";
import { restoreTheme } from "./parts/theme.js";
import { toasts } from "./parts/toasts.js";
import { conflictsView } from "./views/conflicts.js";
import { historyView } from "./views/history.js";
import { lineageView } from "./views/lineage.js";
import { planView } from "./views/plan.js";
import { queryView } from "./views/query.js";
import { relationView } from "./views/relation.js";
import { signInView } from "./views/sign-in.js";
import { subscriptionView } from "./views/subscription.js";
import { versionView } from "./views/version.js";

const RETRY_MS = 2000;

// Each makes {title, element, refresh}, and perhaps `leave`. A refresh follows the address, the
// version and the status. It comes often, so it must redraw only what has changed.
const VIEWS = new Map([
  ["lineage", lineageView],
  ["relation", relationView],
  ["conflicts", conflictsView],
  ["plan", planView],
  ["history", historyView],
  ["version", versionView],
  ["query", queryView],
  ["subscription", subscriptionView],
]);

const main = element("main", { tabindex: -1 });
const side = sidebar(main);
const banners = notices();
let shown = null;
let stops = [];

function stop() {
  for (const each of stops.splice(0)) each();
  closeDialogs();
  leaveView();
}

function leaveView() {
  shown?.view.leave?.();
  shown = null;
}

function signIn(complaint) {
  stop();
  document.title = "Consort";
  document.body.replaceChildren(signInView(complaint, start));
  document.querySelector("input").focus();
}

async function start() {
  if (!hasToken()) return signIn("");
  try {
    await Promise.all([loadProject(), loadStatus()]);
  } catch (failure) {
    signIn(failure.message);
    const retry = isPassing(failure) && setTimeout(start, RETRY_MS);
    return stops.push(() => clearTimeout(retry));
  }
  stop();
  const content = element("div.content", {}, banners.element, main);
  document.body.replaceChildren(side.element, content, toasts);
  show();
  stops = [follow({ onVersion: catchUp, onState: side.showConnection }), watchStatus(redraw)];
}

async function catchUp() {
  const before = project.id;
  await Promise.all([project.at || loadProject(), loadStatus()]);
  if (project.id !== before) dispatchEvent(new Event("consort:version"));
  await redraw();
}

async function redraw() {
  await released();
  // Turning to another version is for `show` alone, which may be at it now, or have failed.
  if (currentRoute().parameters.at === project.at) await show();
}

async function show() {
  if (!main.isConnected) return;
  const route = currentRoute();
  if (route.parameters.at !== project.at) return turnTo(route.parameters.at);
  banners.refresh();
  if (shown?.path !== route.path) {
    const view = (VIEWS.get(route.view) ?? lineageView)(route.name);
    main.replaceChildren(view.element);
    document.title = `${view.title} · Consort`;
    if (shown) main.focus();
    leaveView();
    shown = { path: route.path, view };
  }
  side.refresh(route);
  await shown.view.refresh(route.parameters);
}

async function turnTo(at) {
  main.ariaBusy = "true";
  const failure = await loadProject(at).catch((thrown) => thrown);
  main.ariaBusy = null;
  if (!failure || currentRoute().parameters.at !== at) return show();
  leaveView();
  side.refresh(currentRoute());
  main.replaceChildren(pastFailure(failure));
}

addEventListener("hashchange", ({ oldURL }) => (takeTokenFromAddress(oldURL) ? start() : show()));
addEventListener("consort:changed", show);
addEventListener("consort:refused", (event) => signIn(event.detail));
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.closest("input, textarea, dialog")) {
    event.preventDefault();
    (main.querySelector("[type=search]") ?? document.querySelector("[type=search]"))?.focus();
  }
});

restoreTheme();
takeTokenFromAddress();
start();
