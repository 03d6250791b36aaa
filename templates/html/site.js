// Refines the flavour switch, the diagram and links to members. All work without a script.
"use strict";

function enhanceSwitch(menu) {
  // The other flavour opens at the same member.
  menu.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link && !link.matches(".lacking") && location.hash) link.hash = location.hash;
  });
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
  if (notice) notice.textContent = text;
}

// Another flavour or release may lack the class or member that the address names.
function reportMissing() {
  const [, name] = location.hash.match(/^#(?:(?:field|oneof|value|extension|rpc)-)?([\w.]+)$/) ?? [];
  const { module, name: owner } = document.body.dataset;
  const isMissing = name && module && !document.getElementById(location.hash.slice(1));
  say(isMissing ? `There is no ${name} in ${owner ? `${module}.${owner}` : module}.` : "");
}

// A member means little without its field's heading and comment, so show them if they fit.
function revealField() {
  const member = document.getElementById(location.hash.slice(1));
  const group = member?.closest(".group");
  if (!group) return;
  const room = innerHeight - parseFloat(getComputedStyle(group).scrollMarginTop);
  const needed = member.getBoundingClientRect().bottom - group.getBoundingClientRect().top;
  if (needed < room) group.scrollIntoView();
}

async function copyLink(event) {
  const link = event.target.closest("a.link");
  if (!link || !navigator.clipboard || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  try {
    await navigator.clipboard.writeText(link.href);
  } catch {
    location.href = link.href;
    return;
  }
  say("Copied the link.");
  setTimeout(reportMissing, 2000);
}

addEventListener("hashchange", reportMissing);
addEventListener("hashchange", revealField);
reportMissing();
// After a reload or Back, the browser returns to where the reader was.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  addEventListener("load", revealField);
}
document.addEventListener("click", copyLink);
document.querySelectorAll(".switch").forEach(enhanceSwitch);
document.querySelectorAll(".diagram").forEach(enhanceDiagram);
