// Refines the flavour switch and the diagram. Both also work without a script.
"use strict";

function enhanceSwitch(menu) {
  // The other flavour opens at the same member.
  menu.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link && location.hash) link.hash = location.hash;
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

document.querySelectorAll(".switch").forEach(enhanceSwitch);
document.querySelectorAll(".diagram").forEach(enhanceDiagram);
