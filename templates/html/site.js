// Refines the flavour switch, the diagram and links to members. All work without a script.
"use strict";

// The member that the reader is at: the one in the address, until they scroll away from it.
function currentAnchor() {
  const named = document.getElementById(location.hash.slice(1))?.getBoundingClientRect();
  const header = document.querySelector("header")?.getBoundingClientRect().bottom ?? 0;
  if (named && named.bottom > header && named.top < innerHeight) return location.hash;
  // A link puts its target at its scroll margin, so that is where each counts as reached.
  const isReached = (each) =>
    each.getBoundingClientRect().top <= parseFloat(getComputedStyle(each).scrollMarginTop) + 1;
  const last = (scope, selector) => [...scope.querySelectorAll(selector)].findLast(isReached);
  // The group comes first, since measuring a member makes the browser lay out its group.
  const part = last(document, "main :is(h2, section, li:not(.group *))[id]");
  const reached = part && (last(part, "li[id]") ?? part);
  if (reached && scrollY > 0) return `#${reached.id}`;
  // A member that this page lacks is still the one that the reader wants.
  return named ? "" : location.hash;
}

// A release may lack the reader's flavour or class. The address then carries the menu of
// the last page that they chose, so that other releases lead where they did from there.
function keepPlace(menu) {
  const pathOf = (address) => address.pathname.split("/").slice(-2).join("/");
  const releaseOf = (path) => path.replace(/[^.]*\/.*/, "");
  const withinRelease = (path) => path.slice(releaseOf(path).length);
  const here = pathOf(location);
  const isElsewhere = (link) => releaseOf(pathOf(link)) !== releaseOf(here);
  const carried = new URLSearchParams(location.search).get("from")?.match(/\w[\w.-]*\/[\w.-]+/g);
  const paths = carried ?? [here, ...[...menu.querySelectorAll("a")].filter(isElsewhere).map(pathOf)];
  // A user's own layout may give a link an anchor, which stays.
  for (const link of document.querySelectorAll(":is(.switch, .elsewhere) a:not([href*='#'])")) {
    for (const type of ["click", "auxclick", "contextmenu"]) {
      link.addEventListener(type, () => (link.hash = currentAnchor()));
    }
    const path = isElsewhere(link) && paths.find((each) => releaseOf(each) === releaseOf(pathOf(link)));
    if (!path) continue;
    link.href = document.body.dataset.root + path;
    link.firstChild.textContent = link.firstChild.textContent.replace(/\S+/, path.split("/")[0]);
    if (withinRelease(path) !== withinRelease(paths[0])) link.search = `from=${paths}`;
  }
}

function enhanceSwitch(menu) {
  keepPlace(menu);
  menu.addEventListener("keydown", (event) => {
    const stops = [...menu.querySelectorAll("summary, a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      menu.open = true;
      stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    } else if (event.key === "Escape") {
      menu.open = false;
      stops[0].focus();
    }
  });
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, (event) => {
      if (!menu.contains(event.target)) menu.open = false;
    });
  }
}

function enhanceDiagram(frame) {
  const svg = frame.querySelector("svg");
  function pickOut(number) {
    const near = new Set([number]);
    for (const arrow of svg.querySelectorAll(".arrow")) {
      const { from, to } = arrow.dataset;
      if (arrow.classList.toggle("lit", from === number || to === number)) {
        near.add(from).add(to);
      }
    }
    for (const box of svg.querySelectorAll("a")) {
      box.classList.toggle("lit", near.has(box.dataset.box));
    }
    svg.classList.toggle("picking", number !== undefined);
  }
  // A focus listener on the picture itself would make it a tab stop.
  for (const type of ["pointerover", "focusin"]) {
    frame.addEventListener(type, ({ target }) => pickOut(target.closest("a")?.dataset.box));
  }
  for (const type of ["pointerleave", "focusout"]) {
    frame.addEventListener(type, () => pickOut(undefined));
  }
  // On a narrow screen, start with the outermost message in view.
  const first = svg.querySelector("rect").getBBox();
  frame.scrollLeft = first.x + (first.width - frame.clientWidth) / 2;
}

const notice = document.getElementById("page-notice");

function say(text) {
  if (!notice) return;
  notice.textContent = text;
  if (!text) return;
  const close = Object.assign(document.createElement("button"), { onclick: () => say("") });
  close.setAttribute("aria-label", "Close the notice");
  notice.append(close);
}

// Another flavour or release may lack the member that the address names.
function reportMissing() {
  const [, name] = location.hash.match(/^#(?:(?:field|oneof|value|extension|rpc)-)?([\w.]+)$/) ?? [];
  const { module, name: owner } = document.body.dataset;
  const hasMembers = document.querySelector(".members");
  const isMissing = name && module && hasMembers && !document.getElementById(location.hash.slice(1));
  say(isMissing ? `There is no ${name} in ${owner ? `${module}.${owner}` : module}.` : "");
}

// A long page is laid out only near the reader, so the browser's own record of their
// place, in pixels, leads elsewhere. Ours is a part of the page and its height on screen.
const PARTS = "h1, main h2, .group, .rows > div, h2 + ul > li, .diagram";
const parts = [...document.querySelectorAll(PARTS)];

function notePlace() {
  const at = parts.findIndex((each) => each.getBoundingClientRect().bottom > innerHeight / 4);
  if (at < 0 || document.readyState !== "complete") return;
  history.replaceState({ at, top: parts[at].getBoundingClientRect().top }, "");
}

function arrive() {
  const { at, top } = history.state ?? {};
  const target = parts[at] ?? document.querySelector(":target");
  if (!target) return;
  // Those just above it would otherwise be laid out a moment later, and move it.
  const all = [...document.querySelectorAll(`${PARTS}, :target`)];
  for (const part of all.slice(0, all.indexOf(target) + 1).slice(-21)) part.style.contentVisibility = "visible";
  if (parts[at]) return scrollBy(0, target.getBoundingClientRect().top - top);
  // A member means little without its field's heading and comment, so show them if they fit.
  const group = target.closest(".group") ?? target;
  const room = innerHeight - parseFloat(getComputedStyle(group).scrollMarginTop);
  const needed = target.getBoundingClientRect().bottom - group.getBoundingClientRect().top;
  (needed < room ? group : target).scrollIntoView();
}

async function copyLink(event) {
  const link = event.target.closest("a.link");
  if (!link || !navigator.clipboard || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  try {
    await navigator.clipboard.writeText(Object.assign(new URL(link.href), { search: "" }).href);
  } catch {
    location.href = link.href;
    return;
  }
  say("Copied the link.");
  setTimeout(() => say(""), 2000);
}

addEventListener("hashchange", reportMissing);
reportMissing();
history.scrollRestoration = "manual";
for (const type of ["hashchange", "load"]) addEventListener(type, arrive);
for (const type of ["beforeunload", "click"]) addEventListener(type, notePlace);
let pause;
for (const type of ["popstate", "scroll"]) addEventListener(type, () => clearTimeout(pause));
addEventListener("scroll", () => (pause = setTimeout(notePlace, 300)));
document.addEventListener("click", copyLink);
document.addEventListener("keydown", ({ key }) => key === "Escape" && say(""));
document.querySelectorAll(".switch").forEach(enhanceSwitch);
document.querySelectorAll(".diagram").forEach(enhanceDiagram);
